install(FILES LICENSE.txt DESTINATION ${ROLLSCOPE_DATADIR}/licences RENAME virtual-radeons.txt)
