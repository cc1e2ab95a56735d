#pragma once

#include "app/recorder/injected/layer/hazards/descriptors.h"
#include "app/recorder/injected/layer/hazards/gpu_buffers.h"
#include "app/recorder/injected/layer/hazards/recent.h"
#include "app/recorder/injected/layer/hazards/shadow_plan.h"

namespace rollscope::hazards {

struct ComputePipeline {
  VkPipeline handle = VK_NULL_HANDLE;
  Shader shader;
  std::uint32_t bytes_per_cell = 0;  // zero if the shader runs unchanged
  std::string unchecked_reason;
};

// A dispatch under --check-races, and where it leaves its results.
struct PlannedCheck {
  ShadowPlan plan;
  std::shared_ptr<const GpuBuffer> shadow;
  std::shared_ptr<const GpuBuffer> results;
  VkDeviceSize results_offset_bytes = 0;
};

struct ResultSpace {
  std::shared_ptr<const GpuBuffer> chunk;
  VkDeviceSize used_bytes = 0;
};

struct KnownSet {
  VkDescriptorSet handle = VK_NULL_HANDLE;
  std::shared_ptr<DescriptorSet> set;
};

// What a command buffer does to buffers, from its vkBeginCommandBuffer on. It no longer changes once
// submitted, so executions can share it.
class Recording {
 public:
  void bindPipeline(std::shared_ptr<const ComputePipeline> pipeline) { pipeline_ = std::move(pipeline); }
  const ComputePipeline& pipeline() const;
  BoundSets& sets() { return sets_; }
  // A handle keeps its meaning here, since freeing a set would invalidate the command buffer.
  Recent<KnownSet>& recentSets() { return recent_sets_; }

  BufferRange record(const BoundRange& range);
  // `update_count` is that of the device's descriptors.
  const Dispatch& addDispatch(const BoundRange& arguments, std::uint64_t update_count);
  // Adds a direct dispatch if a recent one had the same bindings, or else gives null. It reads nothing shared.
  const Dispatch* repeatDispatch(std::uint64_t update_count);
  // Adds a dispatch that uses none of the bindings. It is unchecked if a reason is given.
  void addBareDispatch(const std::string& unread_reason);
  void addTransfer(const BoundRange& source, const BoundRange& destination);
  // Barriers gather until the step that they make up is added.
  void addBarrier(const Barrier& barrier) { next_dependency_.barriers.push_back(barrier); }
  void addDependency(Step step);
  void addSecondary(const Recording& secondary);

  const Commands& commands() const { return commands_; }
  ResultSpace& resultSpace() { return result_space_; }
  std::vector<PlannedCheck>& checks() { return checks_; }
  const std::vector<PlannedCheck>& checks() const { return checks_; }

  // Descriptors of update-after-bind sets may change until submission. Null if none has.
  std::shared_ptr<const Recording> withCurrentDescriptors() const;

 private:
  struct LateDispatch {
    std::uint32_t entry;
    std::size_t check;
    BoundSets sets;
  };

  struct KnownDispatch {
    const ComputePipeline* pipeline = nullptr;  // kept alive by `shader_indices_`
    BoundSets sets;
    std::uint64_t update_count = 0;
    std::uint32_t entry = 0;
  };

  void rememberDispatch(std::uint64_t update_count);
  void addStep(Step step, std::uint32_t entry);
  std::uint32_t shaderIndex();

  std::shared_ptr<const ComputePipeline> pipeline_;
  BoundSets sets_;
  Commands commands_;
  std::vector<PlannedCheck> checks_;  // one for each dispatch step, or none
  ResultSpace result_space_;
  std::vector<LateDispatch> late_dispatches_;
  std::unordered_map<std::uint64_t, std::uint32_t> buffer_indices_;
  std::unordered_map<std::shared_ptr<const ComputePipeline>, std::uint32_t> shader_indices_;
  std::unordered_map<std::string, std::uint32_t> bare_dispatches_;
  Recent<KnownSet> recent_sets_;
  Recent<KnownDispatch> recent_dispatches_;
  // Kept between commands to spare allocations.
  Dispatch next_dispatch_;
  Dependency next_dependency_;
};

}  // namespace rollscope::hazards
