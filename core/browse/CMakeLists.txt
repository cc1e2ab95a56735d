rollscope_library(rs_browse LINKS rs_analysis rs_model rs_timeline)
