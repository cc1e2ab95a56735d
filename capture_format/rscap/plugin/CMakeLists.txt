rollscope_program(protoc-gen-structs IN tools FILES main.cpp LINKS protobuf::libprotoc protobuf::libprotobuf fmt::fmt)
rollscope_protos(protoc-gen-structs CLASSES options.proto)
set_target_properties(protoc-gen-structs PROPERTIES UNITY_BUILD OFF)
# The whole build waits for it and runs it, so it is neither optimised nor instrumented.
target_compile_options(protoc-gen-structs PRIVATE -O0 -fno-sanitize=all)
target_link_options(protoc-gen-structs PRIVATE -fno-sanitize=all)
