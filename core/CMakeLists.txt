# The register tables are compiled in, so that `rollscope report` needs no data files.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/registers/gfx*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(entries "")
foreach(table IN LISTS tables)
  cmake_path(GET table STEM LAST_ONLY family)
  file(READ ${table} text)
  string(APPEND entries "{\"${family}\", R\"table(${text})table\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/register_tables.inc CONTENT "@entries@" @ONLY)

rollscope_library(rs_core FOLDERS . LINKS rs_format)
target_link_libraries(rs_core PRIVATE nlohmann_json::nlohmann_json protobuf::libprotobuf-lite)
rollscope_protos(rs_core CLASSES *.proto)

# As shared libraries these would make every command start a quarter later, so static ones are preferred.
find_path(LIBARCHIVE_INCLUDE_DIR archive.h REQUIRED)
target_include_directories(rs_core SYSTEM PRIVATE ${LIBARCHIVE_INCLUDE_DIR})
foreach(name archive png z lzma bz2 nettle)
  find_library(PACKING_${name} NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(rs_core PRIVATE ${PACKING_${name}})
endforeach()
