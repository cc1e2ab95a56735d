# rollscope_ui_library(NAME [LINKS ...]): as rollscope_library, for code that uses Qt. Parsing Qt's
# headers is most of the cost of compiling it, so each library is one translation unit.
function(rollscope_ui_library name)
  rollscope_library(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT name MATCHES "^rs_ui_(theme|timeline|rainbow)$")
    # Only painting timelines is hot; the rest compiles much sooner without optimisation.
    target_compile_options(${name} PRIVATE -O0)
  endif()
endfunction()

rollscope_subfolders()
