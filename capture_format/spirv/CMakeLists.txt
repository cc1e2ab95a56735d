find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.hpp11 REQUIRED)

rollscope_library(rs_spirv)
target_include_directories(rs_spirv SYSTEM PUBLIC ${SPIRV_HEADERS_DIR})
target_compile_definitions(rs_spirv PUBLIC SPV_ENABLE_UTILITY_CODE)
