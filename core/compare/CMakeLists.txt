rollscope_library(rs_compare LINKS rs_model)
