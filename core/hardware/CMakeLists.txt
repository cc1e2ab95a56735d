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

rollscope_library(rs_hardware LINKS rs_pm4 fmt::fmt)
target_include_directories(rs_hardware SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
install(FILES ${PROJECT_SOURCE_DIR}/resources/registers/LICENSE.txt DESTINATION share/doc/rollscope RENAME LICENSE.mesa-data.txt)
