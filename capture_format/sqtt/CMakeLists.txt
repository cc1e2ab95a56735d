rollscope_library(rs_sqtt LINKS fmt::fmt Threads::Threads)
