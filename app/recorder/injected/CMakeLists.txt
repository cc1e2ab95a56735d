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

# rollscope_injected_libraries(SUFFIX): the libraries that are loaded into other people's programs, on rs_injectedSUFFIX.
# Those may bring their own C++ runtime, so each library carries one too, and exports only C functions.
# It is never unloaded, so a process has one stream however often it creates a Vulkan instance.
function(rollscope_injected_libraries suffix)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  foreach(name rollscope_virtual_radeon rollscope_tap rollscope_layer)
    add_library(${name}${suffix} MODULE)
    target_link_libraries(${name}${suffix} PRIVATE rs_injected${suffix})
    target_link_options(${name}${suffix} PRIVATE -static-libstdc++ -static-libgcc
      LINKER:-z,nodelete,--as-needed,--exclude-libs,ALL,--gc-sections,-Bsymbolic-functions,--version-script=${here}/exports.map)
    set_target_properties(${name}${suffix} PROPERTIES OUTPUT_NAME ${name})
    install(TARGETS ${name}${suffix} LIBRARY DESTINATION ${ROLLSCOPE_LIBDIR})
  endforeach()
  target_sources(rollscope_virtual_radeon${suffix} PRIVATE ${here}/virtual_radeon/interpose.cpp)
  rollscope_sources(rollscope_tap${suffix} ${here}/tap)
  set_target_properties(rollscope_virtual_radeon${suffix} rollscope_tap${suffix} PROPERTIES UNITY_BUILD OFF)
  # Its dlsym must end in a tail call, in every kind of build.
  set_source_files_properties(${here}/tap/opengl_hooks.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
  # rollscope.h finds the loaded library by this name.
  target_link_options(rollscope_layer${suffix} PRIVATE LINKER:-soname,librollscope_layer.so)
endfunction()

rollscope_injected_libraries("")
target_link_libraries(rollscope_layer PRIVATE rs_layer)

if(ROLLSCOPE_32BIT)
  add_subdirectory(i686)
else()
  # Those of an earlier build would fall behind the launcher.
  file(REMOVE_RECURSE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/i686)
endif()

configure_file(layer/webgpu_labels.cjs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/webgpu_labels.cjs COPYONLY)
install(FILES layer/webgpu_labels.cjs DESTINATION ${ROLLSCOPE_LIBDIR})
