// The layer's side of a command buffer that the program is recording.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "app/recorder/injected/layer/device.h"
#include "app/recorder/injected/layer/transcript.h"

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
  using Map = HandleMap<VkCommandBuffer, CommandBuffer>;

  CommandBuffer(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info);

  static CommandBuffer& of(VkCommandBuffer handle) { return Map::of(handle); }
  static void forgetAll(const Device& device, std::optional<VkCommandPool> pool = std::nullopt);

  Device& device() const { return device_; }
  VkCommandBuffer handle() const { return handle_; }
  // Null until it is first begun.
  const std::shared_ptr<Transcript>& transcript() const { return transcript_; }
  AccessLog& accesses() const { return transcript_->accesses; }

  // These pass the program's call on through `next`, between the layer's own commands.
  // Light timing's whole cost for a command is here, so what only other modes need is kept out of line.
  [[gnu::always_inline]] void runCommand(const auto& next, const Action& action, bool countable = false) {
    const bool stamp_follows = stampBefore(action.kind);
    Action& added = transcript_->actions.emplace_back();
    added = action;
    added.call = next.call;
    if (state_.brackets) {
      openBrackets(added, countable);
    }
    next();
    if (stamp_follows) {
      writeStamp(VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
    }
    if (state_.brackets) {
      closeBrackets();
    }
    afterWork();
  }
  void runTransfer(const auto& next) {
    beforeTransfer(next.call);
    next();
    afterWork();
  }

  // Each `before` or `after` says on which side of the program's own call it belongs.
  void beforeBegin(const VkCommandBufferBeginInfo& info);
  void afterBegin() const;
  void beforeEnd();
  void beforePass(Call call, PassKind kind);
  void afterNextSubpass(Call call);
  void afterPass();
  void beforeSecondaries();
  void afterSecondaries(Call call, std::span<const VkCommandBuffer> secondaries);

  void noteStateCall(Call call) { state_.calls.set(static_cast<std::size_t>(call)); }
  void bindPipeline(Call call, VkPipelineBindPoint point, VkPipeline pipeline);
  void bindShaders(Call call, std::span<const VkShaderStageFlagBits> stages);
  // Gives an index for Action::pipeline.
  std::uint32_t addStandIn(const std::shared_ptr<Pipeline>& stand_in, const char* title);
  void noteQuery(Call call, int opened);
  void insertLabel(const char* text);
  void pushLabel(const char* name);  // one without a name is in no path
  void popLabel() { transcript_->actions.push_back({.kind = Action::kPopLabel}); }
  std::uint32_t pipelineFor(Action::Kind work) const {
    return work == Action::kDraw ? state_.graphics_pipeline : state_.compute_pipeline;
  }

  bool takesPictures() const { return state_.pictures; }

  std::atomic<rscap::StringId> name = 0;
  OpenPass open_pass;

 private:
  struct Query {
    VkQueryPool pool;
    std::uint32_t index;
  };

  struct State {
    bool stamps = false;
    bool counts = false;
    bool tags = false;
    bool pictures = false;
    bool brackets = false;  // a command needs more than its stamp
    bool stamps_follow_dispatches = false;
    bool in_pass = false;
    PassKind pass;
    bool stamp_is_due = true;  // before the next work
    bool unstamped = false;    // something has happened since the last stamp
    int open_queries = 0;      // the program's own
    std::uint32_t graphics_pipeline = 0;
    std::uint32_t compute_pipeline = 0;
    CallSet calls;  // since the last draw
    std::uint32_t open_tag = 0;
    bool counting = false;
    std::size_t carried_labels = 0;
    rscap::StringId carried_name = 0;
  };

  // True if the command's starting stamp is to be written after it. Just behind a dispatch, a top-of-pipe stamp still
  // reads its start, and is written while it runs instead of delaying it.
  bool stampBefore(Action::Kind kind) {
    // On a Radeon a stamp between two barriers would keep the driver from merging them.
    if (kind == Action::kBarrier && (!fullTiming() || state_.tags)) {
      state_.stamp_is_due = true;
    } else if (kind == Action::kDispatch && state_.stamps_follow_dispatches) {
      return state_.stamp_is_due && addStampAction();
    } else if (state_.stamp_is_due) {
      stampIfDue();
    }
    return false;
  }
  void openBrackets(Action& action, bool countable);
  void logDrawReads(const Pipeline* pipeline) const;
  void closeBrackets();
  void beforeTransfer(Call call);
  void afterWork() {
    state_.unstamped = true;
    if (fullTiming() && !(state_.tags && state_.stamp_is_due)) {
      stamp();
    }
  }
  bool fullTiming() const { return device_.settings().timing == rscap::Timing::kFull; }
  bool canQuery() const;
  void inherit(const VkCommandBufferBeginInfo& info);
  bool reserveQuery(QueryKind kind);
  Query lastQuery(QueryKind kind) const;
  void stamp(VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
  void stampIfDue();
  bool addStampAction();
  void writeStamp(VkPipelineStageFlagBits stage) const;
  bool beginCounting();
  void takeCarriedTexts(Pipeline& pipeline);
  void writeTag(std::uint32_t offset_bytes) const;

  Device& device_;
  VkCommandBuffer handle_;
  VkCommandPool pool_handle_;
  CommandPool pool_;
  bool secondary_;
  std::shared_ptr<Transcript> transcript_;
  State state_;
};

}  // namespace rollscope::layer
