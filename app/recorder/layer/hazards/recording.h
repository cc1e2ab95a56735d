#pragma once

#include "app/recorder/layer/hazards/descriptors.h"
#include "app/recorder/layer/hazards/gpu_buffers.h"
#include "app/recorder/layer/hazards/shadow_plan.h"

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

// What a command buffer does to buffers, from its vkBeginCommandBuffer on. It no longer changes once
// submitted, so executions can share it.
class Recording {
 public:
  void bindPipeline(std::shared_ptr<const ComputePipeline> pipeline) { pipeline_ = std::move(pipeline); }
  const ComputePipeline& pipeline() const;
  BoundSets& sets() { return sets_; }

  BufferRange record(const BoundRange& range);
  const Dispatch& addDispatch(const BoundRange& arguments);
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
  // Kept between commands to spare allocations.
  Dispatch next_dispatch_;
  Dependency next_dependency_;
};

}  // namespace rollscope::hazards
