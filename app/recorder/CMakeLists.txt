rollscope_library(rs_recorder_protocol FOLDERS protocol LINKS rs_format)
rollscope_library(rs_recorder_host FOLDERS host/launcher host/merge LINKS rs_core rs_recorder_protocol)

rollscope_program(rollscope-probe IN ${ROLLSCOPE_LIBDIR} FOLDERS host/probe LINKS Vulkan::Vulkan)
install(TARGETS rollscope-probe RUNTIME DESTINATION ${ROLLSCOPE_LIBDIR})

add_subdirectory(injected)
