cmake_minimum_required(VERSION 3.22)
project(Rollscope VERSION 0.1.0 DESCRIPTION "An open GPU profiler for context rolls and compute races" LANGUAGES C CXX)

option(ROLLSCOPE_GUI "Build the window (needs Qt 6)" ON)
option(ROLLSCOPE_TESTS "Build the tests" ON)
option(ROLLSCOPE_BENCHMARKS "Build the benchmarks" OFF)
option(ROLLSCOPE_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(ROLLSCOPE_WERROR "Treat warnings as errors" ON)
set(ROLLSCOPE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder has the shape of an installation, so programs find their libraries and data
# by one relative path in both.
set(ROLLSCOPE_LIBDIR lib/rollscope)
set(ROLLSCOPE_DATADIR share/rollscope)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ROLLSCOPE_LIBDIR})

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${ROLLSCOPE_WERROR}>:-Werror>)
if(ROLLSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${ROLLSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ROLLSCOPE_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# Sets OUT to the sources in the given folders, which are relative to the calling CMakeLists.txt.
function(rollscope_sources out)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE headers)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns} ${headers})
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# rollscope_library(NAME [FOLDERS ...] [LINKS ...]): a static library of whole folders.
function(rollscope_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;LINKS" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  rollscope_sources(sources ${ARG_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(rollscope_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(capture_format)
add_subdirectory(resources)
add_subdirectory(core)
if(ROLLSCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Test)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(ROLLSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(resources/install/package.cmake)
