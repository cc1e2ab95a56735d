rollscope_library(rs_recorder_common LINKS rs_native_writer Threads::Threads ${CMAKE_DL_LIBS})
