# Only the kernel's headers are used, not the library.
pkg_check_modules(libdrm REQUIRED libdrm)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)

rollscope_library(rs_injected FOLDERS amdgpu common instrument virtual_radeon/device
  LINKS rs_recorder_protocol ${SPIRV_TOOLS_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(rs_injected SYSTEM PUBLIC ${libdrm_INCLUDE_DIRS})
file(GLOB check_shaders CONFIGURE_DEPENDS instrument/checks/*.comp)
rollscope_shaders(rs_injected ${check_shaders} OPTIONS --keep-uncalled)

# Objects, so that the tests can link them too.
add_library(rs_layer OBJECT)
rollscope_sources(rs_layer layer)
target_link_libraries(rs_layer PUBLIC rs_injected Vulkan::Headers)

# rollscope_injected_library(NAME [SOURCE...]): a library that is loaded into other people's programs.
# They may bring their own C++ runtime, so it carries one too, and exports only C functions.
# It is never unloaded, so a process has one stream however often it creates a Vulkan instance.
function(rollscope_injected_library name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE rs_injected)
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
    LINKER:-z,nodelete,--as-needed,--exclude-libs,ALL,--gc-sections,-Bsymbolic-functions,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  install(TARGETS ${name} LIBRARY DESTINATION ${ROLLSCOPE_LIBDIR})
endfunction()

rollscope_injected_library(rollscope_virtual_radeon virtual_radeon/interpose.cpp)

rollscope_injected_library(rollscope_tap)
rollscope_sources(rollscope_tap tap)
# Its dlsym must end in a tail call, in every kind of build.
set_source_files_properties(tap/opengl_hooks.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

rollscope_injected_library(rollscope_layer)
target_link_libraries(rollscope_layer PRIVATE rs_layer)
# rollscope.h finds the loaded library by this name.
target_link_options(rollscope_layer PRIVATE LINKER:-soname,librollscope_layer.so)

configure_file(layer/webgpu_labels.cjs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/webgpu_labels.cjs COPYONLY)
install(FILES layer/webgpu_labels.cjs DESTINATION ${ROLLSCOPE_LIBDIR})
