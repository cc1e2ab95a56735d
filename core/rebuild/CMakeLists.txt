rollscope_library(rs_rebuild LINKS rs_model rs_markers)
