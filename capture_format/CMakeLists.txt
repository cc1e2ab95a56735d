find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.hpp11 REQUIRED)
find_path(RAPIDJSON_DIR rapidjson/encodedstream.h REQUIRED)

rollscope_library(rs_format FOLDERS . LINKS PkgConfig::zstd fmt::fmt Threads::Threads)
target_include_directories(rs_format SYSTEM PUBLIC ${SPIRV_HEADERS_DIR} PRIVATE ${RAPIDJSON_DIR})
target_compile_definitions(rs_format PUBLIC SPV_ENABLE_UTILITY_CODE)

# Static ones are preferred, since each shared library makes every command start later.
find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
target_include_directories(rs_format SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
foreach(name dw elf z)
  find_library(ELFUTILS_${name} NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(rs_format PRIVATE ${ELFUTILS_${name}})
endforeach()

add_subdirectory(rscap/plugin)
rollscope_protos(rs_format STRUCTS rscap/*.proto)
# The plugin is no part of the library.
set_source_files_properties(rscap/plugin/main.cpp PROPERTIES HEADER_FILE_ONLY ON)
# The injected libraries link the writer, and must not get the readers with it.
set_source_files_properties(rscap/reader.cpp pm4/raw_stream.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
