# rollscope_injected_library(NAME SOURCES ... [LINKS ...]): a library that is loaded into other people's
# programs. They may bring their own C++ runtime, so it carries one too, and exports only C functions.
# It is never unloaded, so a process has one stream however often it creates a Vulkan instance.
function(rollscope_injected_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
  add_library(${name} MODULE ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINKS})
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
    LINKER:-z,nodelete,--exclude-libs,ALL,--gc-sections,-Bsymbolic-functions,--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  install(TARGETS ${name} LIBRARY DESTINATION ${ROLLSCOPE_LIBDIR})
endfunction()

rollscope_subfolders()
