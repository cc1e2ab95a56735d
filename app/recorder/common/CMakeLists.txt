rollscope_library(rs_recorder_common LINKS ${CMAKE_DL_LIBS})
