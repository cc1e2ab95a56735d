find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/sweep_spirv.h
  COMMAND ${GLSLANG_VALIDATOR} --quiet -V -g0 -I${PROJECT_SOURCE_DIR} --vn kSweepSpirv
    -o ${generated}/sweep_spirv.h ${CMAKE_CURRENT_SOURCE_DIR}/sweep.comp
  DEPENDS sweep.comp ${PROJECT_SOURCE_DIR}/capture_format/spirv/shadow_layout.h VERBATIM)

rollscope_library(rs_layer_hazards LINKS rs_hazards rs_spirv rs_recorder_common ${SPIRV_TOOLS_LIBRARY})
target_sources(rs_layer_hazards PRIVATE ${generated}/sweep_spirv.h)
target_include_directories(rs_layer_hazards SYSTEM PRIVATE ${generated})
