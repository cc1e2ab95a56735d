# The writer also runs inside recorded programs, so it needs neither fmt nor libprotobuf.
add_library(rs_native_writer STATIC chunk.cpp records.cpp table_builder.cpp writer.cpp)
target_link_libraries(rs_native_writer PUBLIC PkgConfig::zstd)

add_library(rs_native STATIC reader.cpp)
target_link_libraries(rs_native PUBLIC rs_native_writer fmt::fmt)
