rollscope_sources(sources .)
add_executable(rollscope ${sources})
target_link_libraries(rollscope PRIVATE rs_export rs_launcher rs_load)
target_compile_definitions(rollscope PRIVATE ROLLSCOPE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and nothing here is hot.
target_compile_options(rollscope PRIVATE -O0)
install(TARGETS rollscope)
add_dependencies(rollscope rollscope-probe rollscope_layer rollscope_tap rollscope_virtual_radeon)
