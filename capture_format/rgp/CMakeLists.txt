rollscope_library(rs_rgp LINKS rs_sqtt PkgConfig::zstd)
