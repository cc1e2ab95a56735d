find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)

rollscope_library(rs_shader_test_support FOLDERS support LINKS rs_test_support)
rollscope_test(spirv_test LINKS rs_spirv rs_shader_test_support ${SPIRV_TOOLS_LIBRARY})
