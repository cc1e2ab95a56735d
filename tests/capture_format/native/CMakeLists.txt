# libprotobuf reads capture.proto at run time, to hold the codec to it.
find_package(Protobuf REQUIRED)
rollscope_test(native_tests LINKS rs_native protobuf::libprotobuf)
