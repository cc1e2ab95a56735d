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

# rollscope_test(NAME [OWN_MAIN] [FOLDERS ...] [LINKS ...] [NEEDS programs...]): one test program of
# whole folders. Its tests carry NAME as their CTest label.
function(rollscope_test name)
  cmake_parse_arguments(ARG "OWN_MAIN" "" "FOLDERS;LINKS;NEEDS" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  rollscope_sources(sources ${ARG_FOLDERS})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  target_link_libraries(${name} PRIVATE rs_test_support ${ARG_LINKS} $<$<NOT:$<BOOL:${ARG_OWN_MAIN}>>:GTest::gtest_main>)
  if(ARG_NEEDS)
    add_dependencies(${name} ${ARG_NEEDS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

rollscope_subfolders()
