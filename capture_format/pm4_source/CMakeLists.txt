rollscope_library(rs_pm4_source LINKS rs_pm4 rs_native_writer fmt::fmt)
