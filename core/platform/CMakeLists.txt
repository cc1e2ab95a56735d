rollscope_library(rs_platform LINKS fmt::fmt Threads::Threads)
