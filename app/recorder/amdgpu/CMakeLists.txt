# Only the kernel's headers are used, not the library.
pkg_check_modules(libdrm REQUIRED libdrm)
rollscope_library(rs_amdgpu LINKS rs_pm4)
target_include_directories(rs_amdgpu SYSTEM PUBLIC ${libdrm_INCLUDE_DIRS})
