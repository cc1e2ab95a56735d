rollscope_test(hazard_recording_test LINKS rs_layer_hazards)
target_sources(hazard_recording_test PRIVATE ${PROJECT_SOURCE_DIR}/app/recorder/layer/device_request.cpp)
