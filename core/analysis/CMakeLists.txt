rollscope_library(rs_analysis LINKS rs_compute rs_model rs_races rs_trace)
