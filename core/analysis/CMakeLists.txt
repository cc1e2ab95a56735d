rollscope_library(rs_analysis LINKS rs_model rs_races)
