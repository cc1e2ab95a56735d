rollscope_library(rs_races LINKS rs_model rs_hazards)
