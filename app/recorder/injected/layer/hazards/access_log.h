// Notes which buffer ranges a command buffer touches, and the barriers between.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/instrument/dispatch_plan.h"
#include "app/recorder/injected/layer/gpu_buffers.h"
#include "app/recorder/injected/layer/hazards/descriptors.h"
#include "app/recorder/injected/layer/hazards/draw_reads.h"
#include "app/recorder/injected/layer/hazards/kernel.h"
#include "app/recorder/injected/layer/hazards/recent.h"

namespace rollscope::layer {

// A dispatch under --check, and where it leaves its results.
struct CheckedRun {
  spirv::DispatchPlan plan;
  std::shared_ptr<const GpuBuffer> scratch;
  std::shared_ptr<const GpuBuffer> results;
  VkDeviceSize results_offset_bytes = 0;
};

struct ResultSpace {
  std::shared_ptr<const GpuBuffer> chunk;
  VkDeviceSize used_bytes = 0;
};

struct KnownSet {
  VkDescriptorSet handle = VK_NULL_HANDLE;
  std::shared_ptr<DescriptorSet> set;  // owned by the log and not by this, so that a copy needs no atomic count
};

struct BarrierScopes {
  std::uint64_t source_stages, source_access, destination_stages, destination_access;

  bool operator==(const BarrierScopes&) const = default;
};

// What a command buffer does to buffers, from its vkBeginCommandBuffer on. It no longer changes once
// submitted, so executions can share it.
class AccessLog {
 public:
  void bindKernel(std::shared_ptr<const Kernel> kernel) { kernel_ = std::move(kernel); }
  const Kernel& kernel() const { return kernel_ ? *kernel_ : unknownKernel(); }
  BoundSets& sets() { return sets_; }
  DrawBindings& drawBindings() { return draw_bindings_; }
  // A handle keeps its meaning here, since freeing a set would invalidate the command buffer. Null if it is not recent.
  const KnownSet* recentSet(VkDescriptorSet handle) const {
    return recent_sets_.find([&](const KnownSet& known) { return known.handle == handle; });
  }
  const KnownSet& rememberSet(VkDescriptorSet handle, std::shared_ptr<DescriptorSet> set);
  void reserveSteps(std::size_t count);

  hazards::BufferRange record(const BoundRange& range);
  // `update_count` is that of the device's descriptors.
  const hazards::Dispatch& addDispatch(const BoundRange& arguments, std::uint64_t update_count);
  // Adds a direct dispatch if a recent one had the same bindings, or else gives null. It reads nothing shared.
  const hazards::Dispatch* repeatDispatch(std::uint64_t update_count) {
    const KnownDispatch* same = recent_dispatches_.find([&](const KnownDispatch& known) {
      return known.kernel == kernel_.get() && known.update_count == update_count && known.sets == sets_;
    });
    if (same == nullptr) {
      return nullptr;
    }
    addStep(hazards::Step::kDispatch, same->entry);
    return &commands_.dispatches[same->entry];
  }
  // Adds a dispatch that uses none of the bindings. It is unchecked if a reason is given.
  void addBareDispatch(const std::string& unread_reason);
  void addTransfer(const BoundRange& source, const BoundRange& destination);
  void addDrawArguments(const BoundRange& arguments);
  void addDrawRead(const BoundRange& range);
  // A render pass's external dependencies count at both of its ends.
  void beginPass(const std::vector<hazards::Barrier>& dependencies);
  void endPass();
  // Barriers gather until the step that they make up is added.
  void addBarrier(const hazards::Barrier& barrier) { next_dependency_.barriers.push_back(barrier); }
  void addDependency(hazards::Step step);
  // A step of one barrier on all memory, which a loop repeats.
  void addGlobalBarrier(const BarrierScopes& scopes) {
    if (global_entry_ && scopes == global_scopes_) {
      addStep(hazards::Step::kBarrier, *global_entry_);
    } else {
      addNewGlobalBarrier(scopes);
    }
  }
  void addSecondary(const AccessLog& secondary);

  const hazards::Commands& commands() const { return commands_; }
  ResultSpace& resultSpace() { return result_space_; }
  std::vector<CheckedRun>& checks() { return checks_; }
  const std::vector<CheckedRun>& checks() const { return checks_; }

  // Descriptors of update-after-bind sets may change until submission. Null if none has.
  std::shared_ptr<const AccessLog> withCurrentDescriptors() const;

 private:
  struct LateDispatch {
    std::uint32_t entry;
    std::size_t check;
    BoundSets sets;
  };

  struct KnownDispatch {
    const Kernel* kernel = nullptr;  // kept alive by `shader_indices_`
    BoundSets sets;
    std::uint64_t update_count = 0;
    std::uint32_t entry = 0;
  };

  void rememberDispatch(std::uint64_t update_count);
  static const Kernel& unknownKernel();
  void addNewGlobalBarrier(BarrierScopes scopes);
  void addStep(hazards::Step step, std::uint32_t entry) {
    if (!draw_reads_.empty() && step != hazards::Step::kTransfer) {
      draw_reads_.clear();
    }
    commands_.steps.push_back(step);
    commands_.step_entries.push_back(entry);
  }
  void addPassDependencies();
  std::uint32_t shaderIndex();

  std::shared_ptr<const Kernel> kernel_;
  BoundSets sets_;
  DrawBindings draw_bindings_;
  std::set<std::array<std::uint64_t, 3>> draw_reads_;
  std::vector<hazards::Barrier> pass_dependencies_;
  hazards::Commands commands_;
  std::vector<CheckedRun> checks_;  // one for each dispatch step, or none
  ResultSpace result_space_;
  std::vector<LateDispatch> late_dispatches_;
  std::unordered_map<std::uint64_t, std::uint32_t> buffer_indices_;
  std::unordered_map<std::shared_ptr<const Kernel>, std::uint32_t> shader_indices_;
  std::unordered_map<std::string, std::uint32_t> bare_dispatches_;
  Recent<KnownSet> recent_sets_;
  std::vector<std::shared_ptr<DescriptorSet>> kept_sets_;
  BarrierScopes global_scopes_{};
  std::optional<std::uint32_t> global_entry_;
  Recent<KnownDispatch> recent_dispatches_;
  // Kept between commands to spare allocations.
  hazards::Dispatch next_dispatch_;
  hazards::Dependency next_dependency_;
};

}  // namespace rollscope::layer
