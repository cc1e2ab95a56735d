rollscope_library(rs_export LINKS rs_report)
