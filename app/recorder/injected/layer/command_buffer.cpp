#include "app/recorder/injected/layer/command_buffer.h"

#include <utility>

#include "app/recorder/injected/layer/session.h"

namespace rollscope::layer {
namespace {

// Programs record this many frames ahead at most.
constexpr std::uint64_t kFramesRecordedAhead = 4;

std::atomic<std::uint32_t> next_tag = 1;

}  // namespace

CommandBuffer::CommandBuffer(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info)
    : device_(device),
      handle_(handle),
      pool_handle_(info.commandPool),
      pool_(*device.command_pools.find(info.commandPool)),
      secondary_(info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY) {}

void CommandBuffer::forgetAll(const Device& device, std::optional<VkCommandPool> pool) {
  Map::global().eraseIf([&](const CommandBuffer& buffer) {
    return &buffer.device_ == &device && (!pool || buffer.pool_handle_ == *pool);
  });
}

void CommandBuffer::beforeBegin(const VkCommandBufferBeginInfo& info) {
  const std::size_t last_size = transcript_ ? transcript_->actions.size() : 0;
  const std::size_t last_steps = transcript_ ? accesses().commands().steps.size() : 0;
  transcript_.reset();
  transcript_ = std::make_shared<Transcript>(device_.resources());
  transcript_->actions.reserve(last_size);
  accesses().reserveSteps(last_steps);
  transcript_->runs_once = (info.flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) != 0;

  const Settings& settings = device_.settings();
  const VkQueueFamilyProperties& family = device_.queueFamily(pool_.queue_family);
  const bool too_early =
      transcript_->runs_once && device_.session().frame() + kFramesRecordedAhead < settings.frames.first;
  // Only graphics and compute queues can reset queries and copy their results. Video queues take no tags either.
  const bool takes_additions =
      (family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0 && !pool_.is_protected;
  const bool has_queries = takes_additions && !too_early && !device_.session().isOver();
  state_ = {
      .stamps = has_queries && settings.timed() && family.timestampValidBits > 0,
      .counts = has_queries && settings.count_work,
      .tags = takes_additions && settings.tags,
      .pictures = has_queries && settings.pictures,
      .brackets = settings.count_work || settings.tags || device_.checker() != nullptr,
      .stamps_follow_dispatches = !fullTiming() && device_.stageAfterBarrier() == VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT};
  if (secondary_) {
    inherit(info);
  }
}

void CommandBuffer::inherit(const VkCommandBufferBeginInfo& info) {
  const VkCommandBufferInheritanceInfo& inherited = *info.pInheritanceInfo;
  // One that may run twice in a primary would write its queries twice. The primary's stamps time it.
  if ((info.flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0) {
    state_.stamps = state_.counts = false;
  }
  // RADV would end it with a wait for its stamps, and inside a pass no marker could say that the wait is the layer's.
  state_.stamps &= !state_.tags;
  state_.stamp_is_due = fullTiming();
  state_.open_queries = inherited.occlusionQueryEnable != VK_FALSE || inherited.pipelineStatistics != 0 ? 1 : 0;
  state_.in_pass = (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0;
  if (state_.in_pass) {
    const auto* rendering = findInChain<VkCommandBufferInheritanceRenderingInfo>(
        inherited.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    const auto pass = device_.render_passes.find(inherited.renderPass);
    state_.pass.multiview = pass ? pass->multiview : rendering != nullptr && rendering->viewMask != 0;
  }
}

// The command buffer before it may have ended with the layer's work.
void CommandBuffer::afterBegin() const {
  if (state_.tags && !secondary_ && (device_.settings().timed() || device_.checker() != nullptr)) {
    device_.handTo(handle_, recorder::Owner::kProgram);
  }
}

void CommandBuffer::beforeEnd() {
  if (!secondary_ && state_.unstamped) {
    stamp();
  }
  // RADV ends a command buffer that holds stamps with a flush for them.
  if (transcript_->queries[QueryKind::kTimestamp].count > 0 && canQuery()) {
    device_.handTo(handle_, recorder::Owner::kLayer);
  }
}

// A query in a multiview pass takes one slot for each view, and nothing may come between a suspended pass
// and its resumption.
bool CommandBuffer::canQuery() const { return state_.in_pass ? !state_.pass.multiview : !state_.pass.suspends; }

bool CommandBuffer::reserveQuery(QueryKind kind) {
  QueryList& list = transcript_->queries[kind];
  if (list.count < list.blocks.size() * kQueriesPerBlock) {
    return true;
  }
  QueryBlock* block = device_.resources().takeQueries(kind);
  if (block != nullptr) {
    list.blocks.push_back(block);
  }
  return block != nullptr;
}

CommandBuffer::Query CommandBuffer::lastQuery(QueryKind kind) const {
  const QueryList& list = transcript_->queries[kind];
  const QueryBlock& block = *list.blocks[(list.count - 1) / kQueriesPerBlock];
  return {block.pool, block.first_query + (list.count - 1) % kQueriesPerBlock};
}

bool CommandBuffer::addStampAction() {
  QueryList& list = transcript_->queries[QueryKind::kTimestamp];
  if (!state_.stamps || !canQuery() || (list.count % kQueriesPerBlock == 0 && !reserveQuery(QueryKind::kTimestamp))) {
    return false;
  }
  ++list.count;
  transcript_->actions.emplace_back().kind = Action::kStamp;
  state_.stamp_is_due = state_.unstamped = false;
  return true;
}

void CommandBuffer::writeStamp(VkPipelineStageFlagBits stage) const {
  const Query query = lastQuery(QueryKind::kTimestamp);
  device_.handTo(handle_, recorder::Owner::kLayer);
  device_.driver.vkCmdWriteTimestamp(handle_, stage, query.pool, query.index);
  device_.handTo(handle_, recorder::Owner::kProgram);
}

void CommandBuffer::stamp(VkPipelineStageFlagBits stage) {
  if (addStampAction()) {
    writeStamp(stage);
  }
}

void CommandBuffer::stampIfDue() {
  if (state_.stamp_is_due) {
    stamp(fullTiming() ? VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT : device_.stageAfterBarrier());
  }
}

bool CommandBuffer::beginCounting() {
  // Two queries of one type cannot be open at once.
  if (!state_.counts || state_.open_queries > 0 || !canQuery() || !reserveQuery(QueryKind::kPrimitives) ||
      !reserveQuery(QueryKind::kFragments)) {
    return false;
  }
  for (const QueryKind kind : {QueryKind::kPrimitives, QueryKind::kFragments}) {
    ++transcript_->queries[kind].count;
    const Query query = lastQuery(kind);
    device_.driver.vkCmdBeginQuery(handle_, query.pool, query.index,
                                   kind == QueryKind::kFragments ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
  }
  return true;
}

void CommandBuffer::writeTag(std::uint32_t offset_bytes) const {
  if (state_.open_tag != 0) {
    device_.writeMarker(handle_, offset_bytes, state_.open_tag);
  }
}

void CommandBuffer::logDrawReads(const Pipeline* pipeline) const {
  if (pipeline != nullptr) {
    const auto descriptors = device_.descriptors.lock();
    for (const BoundRange& range : pipeline->draw_reads.rangesOf(accesses().drawBindings(), *descriptors.value)) {
      accesses().addDrawRead(range);
    }
  }
}

void CommandBuffer::openBrackets(Action& action, bool countable) {
  if (action.kind == Action::kDraw && device_.checker() != nullptr) {
    logDrawReads(transcript_->pipelines[action.pipeline].get());
  }
  state_.counting = countable && beginCounting();
  action.flags |= state_.counting ? rscap::kCounted : 0;
  // A tag makes the driver emit the flushes that are due, so with tags of their own, barriers could not be merged.
  if (state_.tags && action.kind != Action::kBarrier) {
    action.tag = next_tag.fetch_add(1, std::memory_order_relaxed);
    if (action.kind == Action::kDraw) {
      action.id = device_.session().internCalls(state_.calls);
      state_.calls.reset();
    }
  }
  state_.open_tag = action.tag;
  writeTag(recorder::kTagBeginOffset);
}

void CommandBuffer::closeBrackets() {
  writeTag(recorder::kTagEndOffset);
  if (state_.counting) {
    for (const QueryKind kind : {QueryKind::kFragments, QueryKind::kPrimitives}) {
      const Query query = lastQuery(kind);
      device_.driver.vkCmdEndQuery(handle_, query.pool, query.index);
    }
  }
}

void CommandBuffer::beforeTransfer(Call call) {
  stampIfDue();
  noteStateCall(call);  // drivers draw some copies and clears, and then restore the program's state
  // Both go before it, where it would emit the flushes that are due anyway. Those that it leaves due may then merge.
  state_.open_tag = state_.tags ? next_tag.fetch_add(1, std::memory_order_relaxed) : 0;
  writeTag(recorder::kTagBeginOffset);
  writeTag(recorder::kTagEndOffset);
  transcript_->actions.push_back({.kind = Action::kTransfer, .call = call, .tag = state_.open_tag});
}

void CommandBuffer::beforePass(Call call, PassKind kind) {
  if (!kind.resumes) {
    stampIfDue();
    if (state_.unstamped) {
      stamp();
    }
  }
  noteStateCall(call);
  transcript_->actions.push_back({.kind = Action::kBeginPass, .call = call});
  state_.in_pass = state_.unstamped = true;
  state_.pass = kind;
  state_.stamp_is_due |= fullTiming();  // so that the first draw is not charged with the clears
}

void CommandBuffer::afterNextSubpass(Call call) {
  noteStateCall(call);
  state_.stamp_is_due |= fullTiming();
}

void CommandBuffer::afterPass() {
  accesses().endPass();
  transcript_->actions.push_back({.kind = Action::kEndPass});
  state_.in_pass = false;
  state_.unstamped = true;
  stamp();
}

// A pass that executes secondaries may hold no other command.
void CommandBuffer::beforeSecondaries() {
  if (!state_.in_pass) {
    stampIfDue();
  }
}

void CommandBuffer::afterSecondaries(Call call, std::span<const VkCommandBuffer> secondaries) {
  for (VkCommandBuffer handle : secondaries) {
    const CommandBuffer& secondary = of(handle);
    transcript_->actions.push_back(
        {.kind = Action::kSecondary, .id = static_cast<std::uint32_t>(transcript_->secondaries.size())});
    transcript_->secondaries.push_back(secondary.transcript_);
    transcript_->begins_frame |= secondary.transcript_->begins_frame;
    transcript_->ends_frame |= secondary.transcript_->ends_frame;
    accesses().addSecondary(secondary.accesses());
    state_.stamp_is_due |= secondary.state_.stamp_is_due;
    if (!state_.in_pass) {
      state_.pass = secondary.state_.pass;
    }
  }
  noteStateCall(call);
  state_.unstamped = true;
  if (!state_.in_pass) {
    afterWork();
  }
}

void CommandBuffer::bindPipeline(Call call, VkPipelineBindPoint point, VkPipeline pipeline) {
  const auto index = static_cast<std::uint32_t>(transcript_->pipelines.size());
  transcript_->pipelines.push_back(device_.pipelines.find(pipeline));
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    state_.graphics_pipeline = index;
    noteStateCall(call);
  } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
    state_.compute_pipeline = index;
    const auto& bound = transcript_->pipelines.back();
    accesses().bindKernel(bound ? bound->kernel : nullptr);
    if (bound) {
      takeCarriedTexts(*bound);
    }
  }
}

void CommandBuffer::bindShaders(Call call, std::span<const VkShaderStageFlagBits> stages) {
  for (const VkShaderStageFlagBits stage : stages) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
      state_.compute_pipeline = addStandIn(device_.shader_objects, "shader objects");
      accesses().bindKernel(nullptr);
      device_.timelines->startLog();
    } else {
      state_.graphics_pipeline = 0;
      noteStateCall(call);
    }
  }
}

// Among packets, a dispatch without a pipeline is taken for the driver's own.
std::uint32_t CommandBuffer::addStandIn(const std::shared_ptr<Pipeline>& stand_in, const char* title) {
  if (stand_in->name == 0) {
    stand_in->name = device_.session().intern(title);
  }
  transcript_->pipelines.push_back(stand_in);
  return transcript_->pipelines.size() - 1;
}

void CommandBuffer::takeCarriedTexts(Pipeline& pipeline) {
  if (pipeline.carried_texts.empty()) {
    if (state_.carried_name != 0) {
      pipeline.name = state_.carried_name;
    }
    state_.carried_name = 0;
    return;
  }
  transcript_->actions.insert(transcript_->actions.end(), state_.carried_labels, {.kind = Action::kPopLabel});
  state_.carried_name = pipeline.carried_texts.front();
  state_.carried_labels = pipeline.carried_texts.size() - 1;
  for (const rscap::StringId label : std::span(pipeline.carried_texts).subspan(1)) {
    transcript_->actions.push_back({.kind = Action::kPushLabel, .id = label});
  }
}

void CommandBuffer::noteQuery(Call call, int opened) {
  noteStateCall(call);
  state_.open_queries += opened;
}

void CommandBuffer::insertLabel(const char* text) {
  transcript_->begins_frame |= frameLabelOf(text) == FrameLabel::kBegin;
  transcript_->ends_frame |= frameLabelOf(text) == FrameLabel::kEnd;
}

void CommandBuffer::pushLabel(const char* text) {
  transcript_->actions.push_back({.kind = Action::kPushLabel, .id = device_.session().intern(text)});
}

}  // namespace rollscope::layer
