#pragma once

#include "app/recorder/injected/layer/addon.h"

// The functions that hazard tracking calls for its own ends. Those that it only passes on are in hooks.h.
#define ROLLSCOPE_HAZARD_FUNCTIONS(X) \
  X(AllocateMemory)                   \
  X(BindBufferMemory)                 \
  X(CmdBindPipeline)                  \
  X(CmdCopyBuffer)                    \
  X(CmdDispatch)                      \
  X(CmdFillBuffer)                    \
  X(CmdPipelineBarrier)               \
  X(CmdUpdateBuffer)                  \
  X(CreateBuffer)                     \
  X(CreateComputePipelines)           \
  X(CreatePipelineLayout)             \
  X(CreateShaderModule)               \
  X(DestroyBuffer)                    \
  X(DestroyPipeline)                  \
  X(DestroyPipelineLayout)            \
  X(DestroyShaderModule)              \
  X(FreeMemory)                       \
  X(GetBufferDeviceAddressKHR)        \
  X(GetBufferMemoryRequirements)      \
  X(GetFenceStatus)                   \
  X(GetSemaphoreCounterValue)         \
  X(GetSemaphoreCounterValueKHR)      \
  X(MapMemory)

namespace rollscope::hazards {

// The next layer's functions, or the driver's.
struct Driver {
  Driver() = default;
  explicit Driver(const layer::AddonDevice& from) : device(from.device) {
#define ROLLSCOPE_LOAD(name) vk##name = reinterpret_cast<PFN_vk##name>(from.get_device_function(device, "vk" #name));
    ROLLSCOPE_HAZARD_FUNCTIONS(ROLLSCOPE_LOAD)
#undef ROLLSCOPE_LOAD
  }

  VkDevice device = VK_NULL_HANDLE;
#define ROLLSCOPE_DECLARE(name) PFN_vk##name vk##name = nullptr;
  ROLLSCOPE_HAZARD_FUNCTIONS(ROLLSCOPE_DECLARE)
#undef ROLLSCOPE_DECLARE
};

}  // namespace rollscope::hazards
