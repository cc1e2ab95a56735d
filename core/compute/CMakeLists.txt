rollscope_library(rs_compute LINKS rs_model rs_timeline)
