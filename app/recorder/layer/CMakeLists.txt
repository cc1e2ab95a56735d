find_package(Vulkan REQUIRED)
rollscope_subfolders()

rollscope_sources(sources .)
rollscope_injected_library(rollscope_layer SOURCES ${sources}
  LINKS rs_layer_hazards rs_layer_timing rs_recorder_common rs_spirv Vulkan::Headers)
# rollscope.h finds the loaded library by this name.
target_link_options(rollscope_layer PRIVATE LINKER:-soname,librollscope_layer.so)
# Its files share heavy headers, and compile several times as fast together.
set_target_properties(rollscope_layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

configure_file(webgpu_labels.cjs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/webgpu_labels.cjs COPYONLY)
install(FILES webgpu_labels.cjs DESTINATION ${ROLLSCOPE_LIBDIR})
