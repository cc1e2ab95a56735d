add_executable(usage-patterns programs/usage_patterns.cpp)
set_target_properties(usage-patterns PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(usage-patterns PRIVATE rs_sample_gpu Threads::Threads)
rollscope_shaders(usage-patterns programs/count.comp programs/point.vert)

find_package(nlohmann_json REQUIRED)
rollscope_test(layer_test LINKS nlohmann_json::nlohmann_json rs_compute rs_load
  NEEDS rollscope rollscope_layer rollscope-scene rollscope-wave usage-patterns)
set_target_properties(layer_test PROPERTIES UNITY_BUILD ON)
