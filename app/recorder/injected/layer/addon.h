#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>

#include "app/recorder/injected/layer/device_request.h"
#include "app/recorder/injected/layer/semaphores.h"

// An add-on is a second analysis inside the layer, such as hazard tracking. It sits between the layer's
// own functions and the driver, so it may intercept the same calls, and the commands that it adds are
// never taken for the program's. The layer's own commands and submissions bypass it.
namespace rollscope::rscap {
struct Batch;
}

namespace rollscope::layer {

struct Intercept {
  const char* name;
  PFN_vkVoidFunction function;
};

template <typename Function>
Intercept intercept(const char* name, Function* function) {
  return {name, reinterpret_cast<PFN_vkVoidFunction>(function)};
}

// Equal for a device and all of its queues and command buffers.
inline void* dispatchKey(const void* handle) { return *static_cast<void* const*>(handle); }

// What an add-on keeps about one execution of one primary command buffer.
class AddonExecution {
 public:
  virtual ~AddonExecution() = default;

  // Adds commands to a command buffer of the layer's that runs on the same queue after this execution and
  // before the next one of the same command buffer. Barriers are the add-on's to record.
  virtual void recordReadback(VkCommandBuffer epilogue) = 0;

  // Called on the layer's own thread once the epilogue has finished, unless the frame is not wanted. The
  // execution's commands are the rows of `batch` from `first_row` on.
  virtual void complete(rscap::Batch& batch, std::uint32_t first_row) = 0;
};

struct AddonDevice {
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkInstance instance;
  PFN_vkGetInstanceProcAddr get_instance_function;  // both resolve to the next layer or the driver
  PFN_vkGetDeviceProcAddr get_device_function;
};

// One for each device, destroyed just before it, after every AddonExecution.
class Addon {
 public:
  virtual ~Addon() = default;

  // May add extensions and features.
  virtual void beforeDeviceCreation(DeviceRequest& request) = 0;
  virtual void afterDeviceCreation(const AddonDevice& device) = 0;

  // Device functions only. One is offered only if the driver has a function of that name, so aliases need
  // an entry each.
  virtual std::span<const Intercept> intercepts() const = 0;

  // For each VkSubmitInfo of either generation, before it goes to the driver: onWait, onExecute for each
  // primary command buffer, then onSignal. onExecute may return null.
  virtual void onWait(VkQueue queue, std::span<const SemaphoreUse> semaphores) = 0;
  virtual std::unique_ptr<AddonExecution> onExecute(VkQueue queue, VkCommandBuffer primary) = 0;
  virtual void onSignal(VkQueue queue, std::span<const SemaphoreUse> semaphores) = 0;
};

}  // namespace rollscope::layer
