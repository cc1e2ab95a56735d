rollscope_library(rs_tables LINKS rs_browse)
