rollscope_sources(runner_sources runner)
add_executable(kernel-runner ${runner_sources})
set_target_properties(kernel-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_compile_options(kernel-runner PRIVATE -O0)
target_link_libraries(kernel-runner PRIVATE rs_sample_gpu)

find_package(nlohmann_json REQUIRED)
rollscope_test(races_end_to_end_test LINKS rs_shader_test_support nlohmann_json::nlohmann_json
  NEEDS rollscope rollscope_layer rollscope-wave kernel-runner)
set_target_properties(races_end_to_end_test PROPERTIES UNITY_BUILD ON)
