add_subdirectory(recorder)

rollscope_program(rollscope-disassembler IN ${ROLLSCOPE_LIBDIR} FOLDERS disassembler LINKS ${CMAKE_DL_LIBS})
install(TARGETS rollscope-disassembler RUNTIME DESTINATION ${ROLLSCOPE_LIBDIR})

rollscope_program(rollscope FOLDERS cli LINKS rs_recorder_host CLI11::CLI11)
target_compile_definitions(rollscope PRIVATE ROLLSCOPE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise. At -O0, the linker would give the whole program this folder's copies of std's templates.
target_compile_options(rollscope PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(rollscope rollscope-disassembler rollscope-probe rollscope_layer rollscope_tap rollscope_virtual_radeon)
install(TARGETS rollscope)

if(ROLLSCOPE_GUI)
  rollscope_program(rollscope-gui FOLDERS gui LINKS rs_ui)
  add_dependencies(rollscope-gui rollscope-disassembler)
  install(TARGETS rollscope-gui)
endif()

install(FILES sdk/rollscope.h DESTINATION include)

rollscope_library(rs_sample_gpu FOLDERS samples/common LINKS Vulkan::Vulkan fmt::fmt ${CMAKE_DL_LIBS})
target_include_directories(rs_sample_gpu PUBLIC sdk)
foreach(sample wave scene)
  rollscope_program(rollscope-${sample} FOLDERS samples/${sample} LINKS rs_sample_gpu CLI11::CLI11)
  install(TARGETS rollscope-${sample})
endforeach()
rollscope_shaders(rollscope-wave samples/wave/step.comp samples/wave/shader_loop.comp samples/wave/tiled.comp OPTIONS -g)
rollscope_shaders(rollscope-scene samples/scene/quad.vert samples/scene/quad.frag)
configure_file(samples/wave/wave.html ${PROJECT_BINARY_DIR}/${ROLLSCOPE_DATADIR}/samples/wave.html COPYONLY)
install(FILES samples/wave/wave.html DESTINATION ${ROLLSCOPE_DATADIR}/samples)
