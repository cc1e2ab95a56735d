find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

# rollscope_shaders(TARGET FILE...): compiles GLSL. step.comp becomes the array step_comp in <step.comp.h>.
function(rollscope_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source FILENAME name)
    cmake_path(ABSOLUTE_PATH source)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(OUTPUT ${folder}/${name}.h
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${GLSLANG_VALIDATOR} --quiet --target-env vulkan1.1 --vn ${array} --depfile ${folder}/${name}.d
              -o ${folder}/${name}.h ${source}
      DEPENDS ${source} DEPFILE ${folder}/${name}.d VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

rollscope_library(rs_sample_gpu FOLDERS common LINKS Vulkan::Vulkan fmt::fmt rs_sdk)

foreach(sample wave scene)
  rollscope_sources(sources ${sample})
  add_executable(rollscope-${sample} ${sources})
  target_link_libraries(rollscope-${sample} PRIVATE rs_sample_gpu CLI11::CLI11)
  install(TARGETS rollscope-${sample} RUNTIME DESTINATION bin)
endforeach()
rollscope_shaders(rollscope-wave wave/step.comp wave/shader_loop.comp wave/tiled.comp)
rollscope_shaders(rollscope-scene scene/quad.vert scene/quad.frag)
