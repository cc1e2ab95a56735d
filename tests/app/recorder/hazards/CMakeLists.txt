# The rest of the add-on links only inside the layer.
set(hazards ${PROJECT_SOURCE_DIR}/app/recorder/layer/hazards)
rollscope_test(hazard_recording_test)
target_sources(hazard_recording_test PRIVATE ${hazards}/descriptors.cpp ${hazards}/recording.cpp ${hazards}/shadow_plan.cpp)
