find_package(benchmark REQUIRED)

rollscope_program(benchmark_inputs FILES inputs.cpp LINKS rs_test_support)
add_custom_target(benchmarks DEPENDS benchmark_inputs)
if(ROLLSCOPE_GUI)
  rollscope_program(benchmark_window FILES window.cpp LINKS rs_ui)
  add_dependencies(benchmarks benchmark_window)
endif()

file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} uses_ui REGEX "^#include \"ui/")
  if(ROLLSCOPE_GUI OR NOT uses_ui)
    rollscope_program(${name} FILES ${source}
      LINKS benchmark::benchmark_main rs_injected $<LINK_ONLY:rs_test_support> rs_core $<$<BOOL:${ROLLSCOPE_GUI}>:rs_ui>)
    add_dependencies(benchmarks ${name})
  endif()
endforeach()
