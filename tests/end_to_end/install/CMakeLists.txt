if(NOT ROLLSCOPE_GUI)
  return()
endif()

find_package(nlohmann_json REQUIRED)
rollscope_test(install_test LINKS nlohmann_json::nlohmann_json NEEDS rollscope rollscope-gui rollscope-scene rollscope-wave)
target_compile_definitions(install_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
