find_package(GTest REQUIRED)
include(GoogleTest)

set(ROLLSCOPE_CORPUS "${PROJECT_SOURCE_DIR}/../shared/corpus" CACHE PATH "Real test data; tests that need it skip without it")

# Test code is not worth optimising, and compiles three times as fast without.
add_library(rs_test_options INTERFACE)
target_compile_options(rs_test_options INTERFACE -O0)
target_link_libraries(rs_test_options INTERFACE GTest::gtest GTest::gmock fmt::fmt)

rollscope_library(rs_test_support FOLDERS support LINKS rs_test_options)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" CORPUS_DIR="${ROLLSCOPE_CORPUS}")

# What `./dev sanitize` builds. Tests that start other programs are left out, since an instrumented
# library cannot be loaded into a program that is not.
add_custom_target(in_process_tests)
add_custom_target(threaded_tests)

# rollscope_test(NAME [OWN_MAIN] [THREADED] [FOLDERS ...] [LINKS ...] [NEEDS programs...]): one test
# program of whole folders. The CTest label of its tests starts with NAME.
function(rollscope_test name)
  cmake_parse_arguments(ARG "OWN_MAIN;THREADED" "" "FOLDERS;LINKS;NEEDS" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  rollscope_sources(sources ${ARG_FOLDERS})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  target_link_libraries(${name} PRIVATE rs_test_support ${ARG_LINKS} $<$<NOT:$<BOOL:${ARG_OWN_MAIN}>>:GTest::gtest_main>)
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
    PROPERTIES TIMEOUT 300 LABELS ${label})
endfunction()

rollscope_subfolders()
