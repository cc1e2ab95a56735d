find_package(GTest REQUIRED)
include(GoogleTest)

set(ROLLSCOPE_CORPUS "${PROJECT_SOURCE_DIR}/../shared/corpus" CACHE PATH "Real test data; tests that need it skip without it")

# Writing archives takes the shared libarchive, which brings all that it needs.
rollscope_library(rs_test_support FOLDERS support LINKS archive rs_core GTest::gtest GTest::gmock nlohmann_json::nlohmann_json)
# Test code is not worth optimising, and compiles three times as fast without.
target_compile_options(rs_test_support PUBLIC -O0)
set_source_files_properties(support/files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\";CORPUS_DIR=\"${ROLLSCOPE_CORPUS}\"")

# What `./dev sanitize` builds. Tests that start other programs are left out, since an instrumented
# library cannot be loaded into a program that is not.
add_custom_target(in_process_tests)
add_custom_target(threaded_tests)

# rollscope_test(NAME [THREADED] FOLDERS ... [LINKS ...] [NEEDS programs...]): one test program of whole
# folders. The CTest label of its tests starts with NAME.
function(rollscope_test name)
  cmake_parse_arguments(ARG "THREADED" "" "FOLDERS;LINKS;NEEDS" ${ARGN})
  rollscope_program(${name} IN test-bin FOLDERS ${ARG_FOLDERS} LINKS rs_test_support ${ARG_LINKS} GTest::gtest_main)
  rollscope_precompile(${name} <gmock/gmock.h> <nlohmann/json.hpp>)
  set(label ${name})
  if(ARG_NEEDS)
    add_dependencies(${name} ${ARG_NEEDS})
  else()
    add_dependencies(in_process_tests ${name})
    string(APPEND label .in_process)
  endif()
  if(ARG_THREADED)
    add_dependencies(threaded_tests ${name})
    string(APPEND label .threaded)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300 LABELS ${label}
      ENVIRONMENT XDG_STATE_HOME=${PROJECT_BINARY_DIR}/no-calibration)
endfunction()

rollscope_test(format_tests THREADED FOLDERS capture_format LINKS protobuf::libprotobuf)
rollscope_test(load_tests THREADED FOLDERS core/load)
rollscope_test(core_tests FOLDERS core/analysis core/base core/output core/timeline)
rollscope_test(injected_tests FOLDERS app/recorder/injected LINKS rs_layer)
rollscope_test(host_tests FOLDERS app/recorder/host LINKS rs_recorder_host)

# Programs for the tests to record.
rollscope_program(egl-swaps IN test-bin FILES programs/egl_swaps.cpp LINKS ${CMAKE_DL_LIBS})
rollscope_program(usage-patterns IN test-bin FILES programs/usage_patterns.cpp LINKS rs_sample_gpu Threads::Threads)
rollscope_shaders(usage-patterns programs/count.comp programs/point.vert)
rollscope_program(kernel-runner IN test-bin FOLDERS programs/kernel_runner LINKS rs_sample_gpu)
rollscope_program(two-instances IN test-bin FILES programs/two_instances.cpp LINKS rs_sample_gpu)
rollscope_program(steps IN test-bin FILES programs/steps.cpp LINKS rs_sample_gpu)
rollscope_program(deferred IN test-bin FOLDERS programs/deferred LINKS rs_sample_gpu)
rollscope_shaders(deferred programs/deferred/shapes.vert programs/deferred/surface.frag programs/deferred/effects.frag)
rollscope_program(advised IN test-bin FOLDERS programs/advised LINKS rs_sample_gpu)
rollscope_shaders(advised programs/advised/corner.vert programs/advised/plain.frag programs/advised/deep.frag programs/advised/load.comp)
foreach(program advised deferred steps usage-patterns kernel-runner)
  target_compile_options(${program} PRIVATE -O0)
endforeach()

# The test and the script that use these compile them. This shows them to the linters.
add_library(compiled_when_used OBJECT EXCLUDE_FROM_ALL programs/annotate.c benchmarks/submit_timer.c)
set_target_properties(compiled_when_used PROPERTIES UNITY_BUILD OFF)
target_include_directories(compiled_when_used PRIVATE ${PROJECT_SOURCE_DIR}/app/sdk)
target_compile_definitions(compiled_when_used PRIVATE PLACE="")

rollscope_test(cli_tests FOLDERS end_to_end/cli NEEDS rollscope)
rollscope_test(recording_tests FOLDERS end_to_end/layer end_to_end/races end_to_end/record LINKS rs_recorder_host
  NEEDS rollscope rollscope-scene rollscope-wave advised deferred egl-swaps kernel-runner steps two-instances usage-patterns)

if(ROLLSCOPE_GUI)
  # Its main() starts a QApplication that needs no display and keeps its settings apart.
  add_library(rs_ui_test_main OBJECT ui/main.cpp)
  target_link_libraries(rs_ui_test_main PUBLIC rs_test_support rs_ui Qt6::Test)
  rollscope_test(pane_tests FOLDERS ui/panes ui/widgets LINKS rs_ui_test_main)
  rollscope_test(shell_tests FOLDERS ui/shell LINKS rs_ui_test_main NEEDS rollscope rollscope-gui)

  rollscope_test(install_tests FOLDERS end_to_end/install NEEDS rollscope rollscope-gui rollscope-scene rollscope-wave)
  target_compile_definitions(install_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
endif()

if(ROLLSCOPE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(ROLLSCOPE_FUZZERS)
  add_subdirectory(fuzz)
endif()
