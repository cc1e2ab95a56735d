add_library(rs_sdk INTERFACE)
target_include_directories(rs_sdk INTERFACE .)
target_link_libraries(rs_sdk INTERFACE ${CMAKE_DL_LIBS})
install(FILES rollscope.h DESTINATION include)
