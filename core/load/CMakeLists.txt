rollscope_library(rs_load LINKS rs_rebuild rs_trace rs_native rs_pm4_source rs_platform PkgConfig::zstd)
