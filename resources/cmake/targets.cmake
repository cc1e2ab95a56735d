# Targets are made of whole folders, so that a new file needs no line in any CMakeLists.txt.

# rollscope_sources(TARGET FOLDER...): adds all sources in and below the folders. In a unity build each
# folder is one translation unit, so names in anonymous namespaces must be unique within a folder.
function(rollscope_sources target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE headers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns} ${headers})
  foreach(source IN LISTS sources)
    cmake_path(NORMAL_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${source})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# rollscope_generated(TARGET FILE...): adds the outputs of custom commands. The target `generated` makes all such
# files without building the libraries, which is all that the linters and clangd need.
add_custom_target(generated)
function(rollscope_generated target)
  if(NOT TARGET ${target}_generated)
    add_custom_target(${target}_generated)
    add_dependencies(${target} ${target}_generated)
    add_dependencies(generated ${target}_generated)
  endif()
  target_sources(${target}_generated PRIVATE ${ARGN})
  target_sources(${target} PRIVATE ${ARGN})
endfunction()

# rollscope_precompile(TARGET [HEADER...]): with ROLLSCOPE_PRECOMPILE, the common system headers and these are parsed once.
function(rollscope_precompile target)
  if(ROLLSCOPE_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/resources/cmake/precompiled.h ${ARGN})
  endif()
endfunction()

# rollscope_library(NAME FOLDERS ... [LINKS ...])
function(rollscope_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;LINKS" ${ARGN})
  add_library(${name} STATIC)
  rollscope_sources(${name} ${ARG_FOLDERS})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
  rollscope_precompile(${name})
endfunction()

# rollscope_program(NAME [IN folder of the build] [FILES ...] [FOLDERS ...] [LINKS ...])
function(rollscope_program name)
  cmake_parse_arguments(ARG "" "IN" "FILES;FOLDERS;LINKS" ${ARGN})
  add_executable(${name} ${ARG_FILES})
  if(ARG_FOLDERS)
    rollscope_sources(${name} ${ARG_FOLDERS})
  endif()
  target_link_libraries(${name} PRIVATE ${ARG_LINKS})
  if(ARG_IN)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ARG_IN})
  endif()
endfunction()

# rollscope_shaders(TARGET FILE... [OPTIONS ...]): compiles GLSL. step.comp becomes the array step_comp in <step.comp.h>.
function(rollscope_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  cmake_parse_arguments(ARG "" "" "OPTIONS" ${ARGN})
  foreach(source IN LISTS ARG_UNPARSED_ARGUMENTS)
    cmake_path(GET source FILENAME name)
    cmake_path(ABSOLUTE_PATH source)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(OUTPUT ${folder}/${name}.h
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${GLSLANG_VALIDATOR} --quiet ${ARG_OPTIONS} --target-env vulkan1.1 --vn ${array} --depfile ${folder}/${name}.d
              -o ${folder}/${name}.h ${source}
      DEPENDS ${source} DEPFILE ${folder}/${name}.d VERBATIM)
    rollscope_generated(${target} ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
  # The headers use uint32_t, and include nothing.
  target_compile_options(${target} PRIVATE "SHELL:-include stdint.h")
endfunction()
