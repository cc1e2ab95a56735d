#pragma once

#include "app/recorder/injected/layer/hazards/race_checker.h"

namespace rollscope::hazards {

// Reads the shader of a pipeline that the driver has just created. Given a checker, it also replaces
// `pipeline` with one whose shader is rewritten; if any step of that fails, the original stays.
// `module_code` is the code of the stage's module, if it has one.
ComputePipeline adoptPipeline(const Driver& driver, const RaceChecker* checker, const VkComputePipelineCreateInfo& info,
                              Words module_code, const VkAllocationCallbacks* allocator, VkPipeline& pipeline);

}  // namespace rollscope::hazards
