#pragma once

#include "app/recorder/injected/layer/hazards/race_checker.h"
#include "app/recorder/injected/layer/hazards/timelines.h"

namespace rollscope::hazards {

// All that the hooks know about one device.
struct Tracker {
  // The tracker of the device, or of its queue or command buffer.
  static Tracker& of(const void* handle);
  static void enrol(Tracker& tracker);
  static void withdraw(const Tracker& tracker);

  // Only the thread that records the command buffer may use the result, which it may do without the lock.
  Recording& recordingOf(VkCommandBuffer buffer);
  void forget(VkCommandBuffer buffer);  // needs the lock

  // Fixed once the device exists.
  Driver driver;
  std::vector<PFN_vkVoidFunction> next;  // by hook number
  bool checks_races = false;
  std::unique_ptr<RaceChecker> checker;  // outlives the recordings, which hold its buffers
  std::string no_checker_reason;

  std::mutex mutex;  // guards the rest
  Descriptors descriptors;
  Timelines timelines;
  std::unordered_map<VkShaderModule, std::shared_ptr<const std::vector<std::uint32_t>>> compute_code;
  std::unordered_map<VkPipeline, std::shared_ptr<const ComputePipeline>> pipelines;
  std::unordered_map<VkRenderPass, std::vector<Barrier>> pass_dependencies;
  std::unordered_map<VkCommandPool, std::unordered_set<VkCommandBuffer>> command_pools;
  std::unordered_map<VkCommandBuffer, std::shared_ptr<Recording>> recordings;
};

}  // namespace rollscope::hazards
