# The injected libraries again, for 32-bit programs. They need only a multilib compiler and no 32-bit package, so they
# go without SPIRV-Tools, and so without --check.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/i686)
set(ROLLSCOPE_LIBDIR ${ROLLSCOPE_LIBDIR}/i686)
set(format ${PROJECT_SOURCE_DIR}/capture_format)

# Old programs align their stacks to only 4 bytes. Sizes that Vulkan gives in 64 bits fit in 32 here.
# CI does not build these, so a new warning must not stop a package.
add_compile_options(-m32 -msse2 -mfpmath=sse -mstackrealign -ffunction-sections -Wno-narrowing -Wno-sign-compare -Wno-psabi
  -Wno-error "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/handles.h")
add_compile_definitions(_FILE_OFFSET_BITS=64 ROLLSCOPE_NO_SPIRV_TOOLS $<TARGET_PROPERTY:rs_injected,COMPILE_DEFINITIONS>)
add_link_options(-m32 LINKER:--no-undefined)
include_directories(. $<TARGET_PROPERTY:rs_injected,INCLUDE_DIRECTORIES>)

file(GLOB writer_sources CONFIGURE_DEPENDS ${format}/rscap/*.cpp)
list(FILTER writer_sources EXCLUDE REGEX reader.cpp$)
add_library(rs_injected_32 STATIC ${writer_sources})
rollscope_sources(rs_injected_32 ../amdgpu ../common ../instrument ../virtual_radeon/device ../../protocol ${format}/spirv)
add_dependencies(rs_injected_32 rs_format_generated rs_injected_generated)

rollscope_injected_libraries(_32)
rollscope_sources(rollscope_layer_32 ../layer)
# It stands in front of both open and open64, which the definition would make one.
set_source_files_properties(../virtual_radeon/interpose.cpp PROPERTIES COMPILE_OPTIONS -U_FILE_OFFSET_BITS)
