add_executable(egl-swaps programs/egl_swaps.cpp)
set_target_properties(egl-swaps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(egl-swaps PRIVATE ${CMAKE_DL_LIBS})

find_package(nlohmann_json REQUIRED)
rollscope_test(record_test LINKS nlohmann_json::nlohmann_json NEEDS rollscope rollscope-scene rollscope-wave egl-swaps)
set_target_properties(record_test PROPERTIES UNITY_BUILD ON)
