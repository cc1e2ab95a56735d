#pragma once

#include <vulkan/vk_layer.h>

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "app/recorder/injected/layer/addon.h"
#include "app/recorder/injected/layer/handle_map.h"
#include "app/recorder/injected/layer/pipeline.h"
#include "app/recorder/injected/layer/resources.h"
#include "app/recorder/injected/layer/settings.h"
#include "app/recorder/injected/layer/timing/gpu_clock.h"

namespace rollscope::layer {

class Session;
class Submission;

struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr get_function;
};

struct CommandPool {
  std::uint32_t queue_family;
  bool is_protected;
};

struct MultiviewPass {};

// A Vulkan device, with the layer's knowledge of its objects.
class Device {
 public:
  // `session` is null when nothing is being recorded; the device then only passes calls on.
  Device(Session* session, const Instance& instance, VkPhysicalDevice physical_device);
  ~Device();

  void beforeCreation(DeviceRequest& request);
  void afterCreation(VkDevice handle, PFN_vkGetDeviceProcAddr get_function, PFN_vkSetDeviceLoaderData set_loader_data);

  // The device of a VkDevice, VkQueue or VkCommandBuffer.
  static Device& of(const void* handle) { return *HandleMap<void*, Device>::global().find(dispatchKey(handle)); }

  // The function that follows the layer's own: the add-on's, or else the driver's.
  PFN_vkVoidFunction nextFunction(const char* name) const;

  bool isRecording() const { return session_ != nullptr; }
  Session& session() const { return *session_; }
  VkDevice handle() const { return handle_; }
  const Settings& settings() const { return settings_; }
  const rscap::Info& info() const { return info_; }
  const VkQueueFamilyProperties& queueFamily(std::uint32_t index) const { return queue_families_[index]; }
  Addon* addon() const { return addon_.get(); }
  Resources& resources() { return *resources_; }
  VkBuffer tagBuffer() const { return tag_buffer_; }
  // Whether the host can read and reset the stamps of a command buffer that runs once.
  bool readsOnHost() const { return reads_on_host_; }
  // The cheapest stage for a stamp that follows a barrier.
  VkPipelineStageFlagBits stageAfterBarrier() const;

  // Lets layers below find a command buffer that the layer allocated for itself.
  void adopt(VkCommandBuffer buffer) const { set_loader_data_(handle_, buffer); }

  // The clock for a submission with this first stamp. For the collecting thread only.
  const GpuClock& clockFor(std::uint64_t first_ticks, std::uint32_t valid_bits, TimeWindow window);
  // Keeps a submission that the GPU may still be using until the device goes. Safe from any thread.
  void abandon(std::shared_ptr<Submission> submission);

  Functions next;    // for the program's calls
  Functions driver;  // for the layer's own
  HandleMap<VkCommandPool, CommandPool> command_pools;
  HandleMap<VkShaderModule, ShaderCode> shaders;
  HandleMap<VkPipeline, Pipeline> pipelines;
  HandleMap<VkRenderPass, MultiviewPass> multiview_passes;
  // Stand-ins for the pipeline of a dispatch that has no compute pipeline.
  const std::shared_ptr<Pipeline> shader_objects = makeComputePipeline();
  const std::shared_ptr<Pipeline> ray_tracing = makeComputePipeline();

 private:
  bool canCalibrate() const;
  void calibrate();
  void describe();

  Session* session_;
  Instance instance_;
  VkPhysicalDevice physical_device_;
  VkPhysicalDeviceProperties properties_{};
  std::vector<VkQueueFamilyProperties> queue_families_;
  VkDevice handle_ = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr get_function_ = nullptr;
  PFN_vkSetDeviceLoaderData set_loader_data_ = nullptr;
  Settings settings_;
  rscap::Info info_;
  std::optional<Resources> resources_;
  std::unique_ptr<Addon> addon_;
  VkBuffer tag_buffer_ = VK_NULL_HANDLE;
  bool reads_on_host_ = false;
  bool calibrated_ = false;
  std::int64_t calibrated_at_ns_ = 0;
  GpuClock clock_;
  std::mutex abandoned_mutex_;
  std::vector<std::shared_ptr<Submission>> abandoned_;
};

}  // namespace rollscope::layer
