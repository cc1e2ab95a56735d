add_executable(usage-patterns programs/usage_patterns.cpp)
set_target_properties(usage-patterns PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(usage-patterns PRIVATE rs_sample_gpu Threads::Threads)
rollscope_shaders(usage-patterns programs/count.comp programs/point.vert)
