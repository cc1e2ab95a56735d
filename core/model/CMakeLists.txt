rollscope_library(rs_model LINKS rs_hardware rs_native_writer fmt::fmt)
