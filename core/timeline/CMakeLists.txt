rollscope_library(rs_timeline LINKS fmt::fmt)
