rollscope_sources(sources .)
rollscope_injected_library(rollscope_tap SOURCES ${sources} LINKS rs_amdgpu rs_recorder_common rs_virtual_gpus)
# Its dlsym must end in a tail call, in every kind of build.
set_source_files_properties(opengl_hooks.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
