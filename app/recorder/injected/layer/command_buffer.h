#pragma once

#include <bitset>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "app/recorder/injected/layer/device.h"
#include "app/recorder/injected/layer/recording.h"

namespace rollscope::layer {

struct PassKind {
  bool multiview = false;
  bool resumes = false;
  bool suspends = false;
};

// Follows one of the program's command buffers as it is recorded, and adds stamps, tags and counting queries
// to it. The program gives a command buffer to one thread at a time, so this needs no lock.
class CommandBuffer {
 public:
  CommandBuffer(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info);

  static void remember(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info);
  static CommandBuffer& of(VkCommandBuffer handle);
  static void forget(VkCommandBuffer handle);
  static void forgetAll(const Device& device, std::optional<VkCommandPool> pool = std::nullopt);

  Device& device() const { return device_; }
  // Null until it is first begun.
  const std::shared_ptr<Recording>& recording() const { return recording_; }

  // Each `before` or `after` says on which side of the program's own call it belongs.
  void afterBegin(const VkCommandBufferBeginInfo& info);
  void beforeEnd();
  void beforeCommand(Step step, bool countable);
  void afterCommand();
  void beforeTransfer(Call call);
  void afterWork();
  void beforePass(Call call, PassKind kind);
  void afterNextSubpass(Call call);
  void afterPass();
  void beforeSecondaries();
  void afterSecondaries(std::span<const VkCommandBuffer> secondaries);

  void noteStateCall(Call call) { state_.calls.set(static_cast<std::size_t>(call)); }
  void bindPipeline(VkPipelineBindPoint point, VkPipeline pipeline);
  void bindShaders(std::span<const VkShaderStageFlagBits> stages);
  // Gives an index for Step::pipeline.
  std::uint32_t addStandIn(const std::shared_ptr<Pipeline>& stand_in, const char* title);
  void noteQuery(Call call, int opened);
  void pushLabel(const char* name);
  void popLabel() { recording_->steps.push_back({.kind = Step::kPopLabel}); }
  std::uint32_t boundPipeline(VkPipelineBindPoint point) const;

  std::atomic<rscap::StringId> name = 0;

 private:
  struct Query {
    VkQueryPool pool;
    std::uint32_t index;
  };

  struct State {
    bool stamps = false;
    bool counts = false;
    bool tags = false;
    bool in_pass = false;
    PassKind pass;
    bool stamp_is_due = true;    // before the next work
    bool stamp_follows = false;  // the current command's starting stamp is written after it
    bool unstamped = false;      // something has happened since the last stamp
    int open_queries = 0;        // the program's own
    std::uint32_t graphics_pipeline = 0;
    std::uint32_t compute_pipeline = 0;
    std::bitset<kCallCount> calls;  // since the last draw
    std::uint32_t open_tag = 0;
    bool counting = false;
    std::size_t carried_labels = 0;
    rscap::StringId carried_name = 0;
  };

  bool fullTiming() const { return device_.settings().timing == rscap::Timing::kFull; }
  bool canQuery() const;
  void inherit(const VkCommandBufferBeginInfo& info);
  bool reserveQuery(QueryKind kind);
  Query lastQuery(QueryKind kind) const;
  void stamp(VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
  void stampIfDue();
  bool addStampStep();
  void writeStamp(VkPipelineStageFlagBits stage) const;
  bool beginCounting();
  void takeCarriedTexts(Pipeline& pipeline);
  void writeTag(std::uint32_t offset_bytes) const;

  Device& device_;
  VkCommandBuffer handle_;
  VkCommandPool pool_handle_;
  CommandPool pool_;
  bool secondary_;
  std::shared_ptr<Recording> recording_;
  State state_;
};

}  // namespace rollscope::layer
