// The device functions that the layer calls for its own ends. They bypass its hooks, so the commands that it adds are
// never taken for the program's.
#pragma once

#include <vulkan/vulkan_core.h>

// clang-format off
#define ROLLSCOPE_DRIVER_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateMemory) X(vkBeginCommandBuffer) X(vkBindBufferMemory) X(vkCmdBeginQuery) \
  X(vkCmdBindPipeline) X(vkCmdCopyBuffer) X(vkCmdCopyQueryPoolResults) X(vkCmdDispatch) X(vkCmdEndQuery) \
  X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) X(vkCmdResetQueryPool) X(vkCmdUpdateBuffer) X(vkCmdWriteBufferMarkerAMD) \
  X(vkCmdWriteTimestamp) X(vkCreateBuffer) X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreateFence) \
  X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) \
  X(vkDestroyDevice) X(vkDestroyFence) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) \
  X(vkDestroyShaderModule) X(vkDeviceWaitIdle) X(vkEndCommandBuffer) X(vkFreeMemory) X(vkGetBufferDeviceAddressKHR) \
  X(vkGetBufferMemoryRequirements) X(vkGetCalibratedTimestampsEXT) X(vkGetFenceStatus) X(vkGetQueryPoolResults) \
  X(vkGetSemaphoreCounterValue) X(vkGetSemaphoreCounterValueKHR) X(vkMapMemory) X(vkQueueSubmit) X(vkResetFences) \
  X(vkResetQueryPoolEXT) X(vkWaitForFences) X(vkGetPipelineExecutableInternalRepresentationsKHR) \
  X(vkGetPipelineExecutablePropertiesKHR) X(vkGetPipelineExecutableStatisticsKHR) X(vkCmdCopyImageToBuffer)
// clang-format on

namespace rollscope::layer {

// The next layer's functions, or the driver's. Each is null if the device lacks it.
struct Driver {
  Driver() = default;
  Driver(VkDevice handle, PFN_vkGetDeviceProcAddr get) : device(handle), get_function(get) {
#define ROLLSCOPE_LOAD(name) name = reinterpret_cast<PFN_##name>(get_function(device, #name));
    ROLLSCOPE_DRIVER_FUNCTIONS(ROLLSCOPE_LOAD)
#undef ROLLSCOPE_LOAD
    if (vkGetBufferDeviceAddressKHR == nullptr) {
      vkGetBufferDeviceAddressKHR =
          reinterpret_cast<PFN_vkGetBufferDeviceAddress>(get(device, "vkGetBufferDeviceAddress"));
    }
  }

  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr get_function = nullptr;
#define ROLLSCOPE_MEMBER(name) PFN_##name name = nullptr;
  ROLLSCOPE_DRIVER_FUNCTIONS(ROLLSCOPE_MEMBER)
#undef ROLLSCOPE_MEMBER
};

}  // namespace rollscope::layer
