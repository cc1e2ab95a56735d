// The virtual Radeon's answers about itself.
#pragma once

#include <amdgpu_drm.h>

#include "app/recorder/protocol/virtual_gpus.h"

// The ioctls that only ask what the driver and the GPU are. Each gives 0 or an errno value.
namespace rollscope::recorder {

int answerVersion(drm_version& call);
int answerCapability(drm_get_cap& call);
int answerInfo(const VirtualGpu& gpu, const drm_amdgpu_info& call);

// The GPU's timestamp counter, which follows the CPU's clock.
std::uint64_t gpuClockTicks(const VirtualGpu& gpu);

}  // namespace rollscope::recorder
