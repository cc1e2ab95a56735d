// The layer's side of a Vulkan instance and device.
#pragma once

#include <vulkan/vk_layer.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/recorder/injected/layer/call.h"
#include "app/recorder/injected/layer/device_request.h"
#include "app/recorder/injected/layer/guarded.h"
#include "app/recorder/injected/layer/handle_map.h"
#include "app/recorder/injected/layer/hazards/descriptors.h"
#include "app/recorder/injected/layer/hazards/kernel_checker.h"
#include "app/recorder/injected/layer/hazards/timelines.h"
#include "app/recorder/injected/layer/pipeline.h"
#include "app/recorder/injected/layer/rendering/images.h"
#include "app/recorder/injected/layer/resources.h"
#include "app/recorder/injected/layer/settings.h"
#include "app/recorder/injected/layer/timing/gpu_clock.h"
#include "app/recorder/injected/layer/translator.h"
#include "app/recorder/protocol/tags.h"

namespace rollscope::layer {

class Session;
class Submission;

struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr get_function;
  // Looked up at creation. Later on, some loaders answer with the top of the chain, which leads back to this layer.
  PFN_vkDestroyInstance destroy = nullptr;
  Translator translator;
};

struct CommandPool {
  std::uint32_t queue_family;
  bool is_protected;
};

struct RenderPass {
  bool multiview;
  // Those into and out of it. They can chain, and so order the dispatches on its two sides.
  std::vector<hazards::Barrier> dependencies;
};

// Equal for an instance and its physical devices, and for a device and its queues and command buffers.
inline void* dispatchKey(const void* handle) { return *static_cast<void* const*>(handle); }

// A Vulkan device, with the layer's knowledge of its objects.
class Device {
 public:
  using Map = HandleMap<void*, Device>;

  // `session` is null when nothing is being recorded; the device then only passes calls on.
  Device(Session* session, const Instance& instance, VkPhysicalDevice physical_device);
  ~Device();

  void beforeCreation(DeviceRequest& request);
  void afterCreation(VkDevice handle, PFN_vkGetDeviceProcAddr get_function, PFN_vkSetDeviceLoaderData set_loader_data);

  static Device& of(VkDevice handle) { return Map::of(dispatchKey(handle)); }

  // The function that follows the layer's hook, or null.
  PFN_vkVoidFunction next(Call call) const { return next_[static_cast<std::size_t>(call)]; }

  bool isRecording() const { return session_ != nullptr; }
  Session& session() const { return *session_; }
  VkDevice handle() const { return driver.device; }
  const Settings& settings() const { return settings_; }
  const rscap::Info& info() const { return info_; }
  const Translator& translator() const { return instance_.translator; }
  const VkQueueFamilyProperties& queueFamily(std::uint32_t index) const { return queue_families_[index]; }
  // Null without --check, or if the device cannot be checked.
  KernelChecker* checker() const { return checker_.get(); }
  const std::string& noCheckerReason() const { return no_checker_reason_; }
  Resources& resources() { return *resources_; }
  // For the tap to find among the packets. Only with Settings::tags.
  void writeMarker(VkCommandBuffer commands, std::uint32_t offset_bytes, std::uint32_t value) const {
    driver.vkCmdWriteBufferMarkerAMD(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, tag_buffer_, offset_bytes, value);
  }
  // Says whose the next commands are, if there are packets to tell apart.
  void handTo(VkCommandBuffer commands, recorder::Owner owner) const {
    if (settings_.tags) {
      writeMarker(commands, recorder::kOwnerOffset, static_cast<std::uint32_t>(owner));
    }
  }
  // Whether the host can read and reset the stamps of a command buffer that runs once.
  bool readsOnHost() const { return reads_on_host_; }
  // The cheapest stage for a stamp that follows a barrier.
  VkPipelineStageFlagBits stageAfterBarrier() const;
  // What the images of a swapchain may be used for.
  VkImageUsageFlags surfaceUsage(VkSurfaceKHR surface) const;

  // Lets layers below find a command buffer that the layer allocated for itself.
  void adopt(VkCommandBuffer buffer) const { set_loader_data_(handle(), buffer); }

  // The clock for a submission with this first stamp. For the collecting thread only.
  const GpuClock& clockFor(std::uint64_t first_ticks, std::uint32_t valid_bits, TimeWindow window);
  // Keeps a submission that the GPU may still be using until the device goes. Safe from any thread.
  void abandon(std::shared_ptr<Submission> submission);

  Driver driver;
  bool described = false;  // its info() is in the stream; for the collecting thread only
  Guarded<Descriptors> descriptors;
  Guarded<Timelines> timelines;
  HandleMap<VkCommandPool, CommandPool> command_pools;
  HandleMap<VkShaderModule, ShaderCode> shaders;
  HandleMap<VkPipeline, Pipeline> pipelines;
  HandleMap<VkRenderPass, RenderPass> render_passes;
  Images images;  // only with Settings::detailed()
  // Stand-ins for the pipeline of a dispatch that has no compute pipeline.
  const std::shared_ptr<Pipeline> shader_objects = makeComputePipeline();
  const std::shared_ptr<Pipeline> ray_tracing = makeComputePipeline();

 private:
  void createChecker();
  bool canCalibrate() const;
  void calibrate();
  void describe();

  Session* session_;
  Instance instance_;
  VkPhysicalDevice physical_device_;
  VkPhysicalDeviceProperties properties_{};
  std::vector<VkQueueFamilyProperties> queue_families_;
  std::array<PFN_vkVoidFunction, kMostCalls> next_{};
  PFN_vkSetDeviceLoaderData set_loader_data_ = nullptr;
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_surface_capabilities_ = nullptr;
  Settings settings_;
  rscap::Info info_;
  std::optional<Resources> resources_;
  Result<bool> device_clock_;  // what KernelChecker::request() gave
  std::unique_ptr<KernelChecker> checker_;
  std::string no_checker_reason_;
  VkBuffer tag_buffer_ = VK_NULL_HANDLE;
  bool reads_on_host_ = false;
  bool calibrated_ = false;
  std::int64_t calibrated_at_ns_ = 0;
  GpuClock clock_;
  std::mutex abandoned_mutex_;
  std::vector<std::shared_ptr<Submission>> abandoned_;
};

}  // namespace rollscope::layer
