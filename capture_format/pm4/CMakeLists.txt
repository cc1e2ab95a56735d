rollscope_library(rs_pm4)
