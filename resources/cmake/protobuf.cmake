# Static, since loading the shared library would take a good part of a short `rollscope report`.
set(Protobuf_USE_STATIC_LIBS ON)
find_package(Protobuf REQUIRED)

# rollscope_protos(TARGET CLASSES|STRUCTS PATTERN): compiles the .proto files that match. CLASSES makes libprotobuf's
# "a/b.pb.h" of a/b.proto, and STRUCTS the plain structs of "a/b.proto.h" (see capture_format/rscap/plugin).
function(rollscope_protos target kind pattern)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${pattern})
  if(kind STREQUAL STRUCTS)
    list(FILTER protos EXCLUDE REGEX /plugin/)
  endif()
  foreach(proto IN LISTS protos)
    cmake_path(REMOVE_EXTENSION proto OUTPUT_VARIABLE stem)
    if(kind STREQUAL STRUCTS)
      set(outputs ${folder}/${proto}.h)
      set(plugin protoc-gen-structs)
      set(arguments --plugin=$<TARGET_FILE:${plugin}> --structs_out=${folder})
    else()
      set(outputs ${folder}/${stem}.pb.cc ${folder}/${stem}.pb.h)
      set(plugin "")
      set(arguments --cpp_out=${folder})
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR} ${arguments} --dependency_out=${folder}/${proto}.d
              ${PROJECT_SOURCE_DIR}/${proto}
      DEPENDS ${PROJECT_SOURCE_DIR}/${proto} protobuf::protoc ${plugin} DEPFILE ${folder}/${proto}.d VERBATIM)
    rollscope_generated(${target} ${outputs})
  endforeach()
  target_include_directories(${target} PUBLIC ${folder})
endfunction()
