#include "app/recorder/injected/layer/command_buffer.h"

#include <utility>

#include "app/recorder/injected/layer/session.h"

namespace rollscope::layer {
namespace {

using CommandBufferMap = HandleMap<VkCommandBuffer, CommandBuffer>;

// Programs record this many frames ahead at most.
constexpr std::uint64_t kFramesRecordedAhead = 4;

// Rises whenever a handle may come to mean another command buffer.
std::atomic<std::uint64_t> handle_generation = 1;
std::atomic<std::uint32_t> next_tag = 1;

}  // namespace

CommandBuffer::CommandBuffer(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info)
    : device_(device),
      handle_(handle),
      pool_handle_(info.commandPool),
      pool_(*device.command_pools.find(info.commandPool)),
      secondary_(info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY) {}

void CommandBuffer::remember(Device& device, VkCommandBuffer handle, const VkCommandBufferAllocateInfo& info) {
  CommandBufferMap::global().insert(handle, std::make_shared<CommandBuffer>(device, handle, info));
}

// A thread records one command buffer for a long while, so it seldom needs the shared map.
CommandBuffer& CommandBuffer::of(VkCommandBuffer handle) {
  struct Lookup {
    VkCommandBuffer handle;
    std::uint64_t generation;
    CommandBuffer* buffer;
  };
  thread_local Lookup last{};
  const std::uint64_t generation = handle_generation.load(std::memory_order_relaxed);
  if (last.handle != handle || last.generation != generation) {
    last = {handle, generation, CommandBufferMap::global().find(handle).get()};
  }
  return *last.buffer;
}

void CommandBuffer::forget(VkCommandBuffer handle) {
  CommandBufferMap::global().take(handle);
  ++handle_generation;
}

void CommandBuffer::forgetAll(const Device& device, std::optional<VkCommandPool> pool) {
  CommandBufferMap::global().eraseIf([&](const CommandBuffer& buffer) {
    return &buffer.device_ == &device && (!pool || buffer.pool_handle_ == *pool);
  });
  ++handle_generation;
}

void CommandBuffer::afterBegin(const VkCommandBufferBeginInfo& info) {
  const std::size_t last_size = recording_ ? recording_->steps.size() : 0;
  recording_.reset();
  recording_ = std::make_shared<Recording>(device_.resources());
  recording_->steps.reserve(last_size);
  recording_->runs_once = (info.flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) != 0;

  const Settings& settings = device_.settings();
  const VkQueueFamilyProperties& family = device_.queueFamily(pool_.queue_family);
  const bool too_early =
      recording_->runs_once && device_.session().frame() + kFramesRecordedAhead < settings.frames.first;
  // Only graphics and compute queues can reset queries and copy their results. Video queues take no tags either.
  const bool takes_additions =
      (family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0 && !pool_.is_protected;
  const bool has_queries = takes_additions && !too_early && !device_.session().isOver();
  state_ = {.stamps = has_queries && settings.timed() && family.timestampValidBits > 0,
            .counts = has_queries && settings.count_work,
            .tags = takes_additions && settings.tags};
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
  state_.stamp_is_due = fullTiming();
  state_.open_queries = inherited.occlusionQueryEnable != VK_FALSE || inherited.pipelineStatistics != 0 ? 1 : 0;
  state_.in_pass = (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0;
  if (state_.in_pass) {
    const auto* rendering = findInChain<VkCommandBufferInheritanceRenderingInfo>(
        inherited.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    state_.pass.multiview = inherited.renderPass != VK_NULL_HANDLE
                                ? device_.multiview_passes.find(inherited.renderPass) != nullptr
                                : rendering != nullptr && rendering->viewMask != 0;
  }
}

void CommandBuffer::beforeEnd() {
  if (!secondary_ && state_.unstamped) {
    stamp();
  }
}

// A query in a multiview pass takes one slot for each view, and nothing may come between a suspended pass
// and its resumption.
bool CommandBuffer::canQuery() const { return state_.in_pass ? !state_.pass.multiview : !state_.pass.suspends; }

bool CommandBuffer::reserveQuery(QueryKind kind) {
  QueryList& list = recording_->queries[kind];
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
  const QueryList& list = recording_->queries[kind];
  const QueryBlock& block = *list.blocks[(list.count - 1) / kQueriesPerBlock];
  return {block.pool, block.first_query + (list.count - 1) % kQueriesPerBlock};
}

bool CommandBuffer::addStampStep() {
  if (!state_.stamps || !canQuery() || !reserveQuery(QueryKind::kTimestamp)) {
    return false;
  }
  ++recording_->queries[QueryKind::kTimestamp].count;
  recording_->steps.push_back({.kind = Step::kStamp});
  state_.stamp_is_due = state_.unstamped = false;
  return true;
}

void CommandBuffer::writeStamp(VkPipelineStageFlagBits stage) const {
  const Query query = lastQuery(QueryKind::kTimestamp);
  device_.driver.vkCmdWriteTimestamp(handle_, stage, query.pool, query.index);
}

void CommandBuffer::stamp(VkPipelineStageFlagBits stage) {
  if (addStampStep()) {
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
    ++recording_->queries[kind].count;
    const Query query = lastQuery(kind);
    device_.driver.vkCmdBeginQuery(handle_, query.pool, query.index,
                                   kind == QueryKind::kFragments ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
  }
  return true;
}

void CommandBuffer::writeTag(std::uint32_t offset_bytes) const {
  if (state_.open_tag != 0) {
    device_.driver.vkCmdWriteBufferMarkerAMD(handle_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, device_.tagBuffer(),
                                             offset_bytes, state_.open_tag);
  }
}

void CommandBuffer::beforeCommand(Step step, bool countable) {
  if (step.command == rscap::CommandKind::kBarrier && !fullTiming()) {
    state_.stamp_is_due = true;
  } else if (step.command == rscap::CommandKind::kDispatch && !fullTiming() &&
             device_.stageAfterBarrier() == VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT) {
    // Just behind the dispatch, such a stamp still reads its start, and is written while it runs instead of delaying
    // it.
    state_.stamp_follows = state_.stamp_is_due && addStampStep();
  } else {
    stampIfDue();
  }
  state_.counting = countable && beginCounting();
  step.flags |= state_.counting ? rscap::kCounted : 0;
  if (state_.tags) {
    step.tag = next_tag.fetch_add(1, std::memory_order_relaxed);
    if (step.command == rscap::CommandKind::kDraw) {
      step.id = device_.session().internCalls(state_.calls);
      state_.calls.reset();
    }
  }
  state_.open_tag = step.tag;
  writeTag(recorder::kTagBeginOffset);
  recording_->steps.push_back(step);
}

void CommandBuffer::afterCommand() {
  if (std::exchange(state_.stamp_follows, false)) {
    writeStamp(VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
  }
  writeTag(recorder::kTagEndOffset);
  if (state_.counting) {
    for (const QueryKind kind : {QueryKind::kFragments, QueryKind::kPrimitives}) {
      const Query query = lastQuery(kind);
      device_.driver.vkCmdEndQuery(handle_, query.pool, query.index);
    }
  }
  afterWork();
}

void CommandBuffer::beforeTransfer(Call call) {
  stampIfDue();
  noteStateCall(call);  // drivers draw some copies and clears, and then restore the program's state
  recording_->steps.push_back({.kind = Step::kTransfer, .call = call});
}

void CommandBuffer::afterWork() {
  state_.unstamped = true;
  if (fullTiming()) {
    stamp();
  }
}

void CommandBuffer::beforePass(Call call, PassKind kind) {
  if (!kind.resumes) {
    stampIfDue();
    if (state_.unstamped) {
      stamp();
    }
  }
  noteStateCall(call);
  recording_->steps.push_back({.kind = Step::kBeginPass, .call = call});
  state_.in_pass = state_.unstamped = true;
  state_.pass = kind;
  state_.stamp_is_due |= fullTiming();  // so that the first draw is not charged with the clears
}

void CommandBuffer::afterNextSubpass(Call call) {
  noteStateCall(call);
  state_.stamp_is_due |= fullTiming();
}

void CommandBuffer::afterPass() {
  recording_->steps.push_back({.kind = Step::kEndPass});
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

void CommandBuffer::afterSecondaries(std::span<const VkCommandBuffer> secondaries) {
  for (VkCommandBuffer handle : secondaries) {
    const CommandBuffer& secondary = of(handle);
    recording_->steps.push_back(
        {.kind = Step::kSecondary, .id = static_cast<std::uint32_t>(recording_->secondaries.size())});
    recording_->secondaries.push_back(secondary.recording_);
    state_.stamp_is_due |= secondary.state_.stamp_is_due;
    if (!state_.in_pass) {
      state_.pass = secondary.state_.pass;
    }
  }
  noteStateCall(Call::vkCmdExecuteCommands);
  state_.unstamped = true;
  if (!state_.in_pass) {
    afterWork();
  }
}

void CommandBuffer::bindPipeline(VkPipelineBindPoint point, VkPipeline pipeline) {
  const auto index = static_cast<std::uint32_t>(recording_->pipelines.size());
  recording_->pipelines.push_back(device_.pipelines.find(pipeline));
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    state_.graphics_pipeline = index;
    noteStateCall(Call::vkCmdBindPipeline);
  } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
    state_.compute_pipeline = index;
    if (const auto& bound = recording_->pipelines.back()) {
      takeCarriedTexts(*bound);
    }
  }
}

void CommandBuffer::bindShaders(std::span<const VkShaderStageFlagBits> stages) {
  for (const VkShaderStageFlagBits stage : stages) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
      state_.compute_pipeline = addStandIn(device_.shader_objects, "shader objects");
    } else {
      state_.graphics_pipeline = 0;
      noteStateCall(Call::vkCmdBindShadersEXT);
    }
  }
}

// Among packets, a dispatch without a pipeline is taken for the driver's own.
std::uint32_t CommandBuffer::addStandIn(const std::shared_ptr<Pipeline>& stand_in, const char* title) {
  if (stand_in->name == 0) {
    stand_in->name = device_.session().intern(title);
  }
  recording_->pipelines.push_back(stand_in);
  return recording_->pipelines.size() - 1;
}

void CommandBuffer::takeCarriedTexts(Pipeline& pipeline) {
  if (pipeline.carried_texts.empty()) {
    if (state_.carried_name != 0) {
      pipeline.name = state_.carried_name;
    }
    state_.carried_name = 0;
    return;
  }
  recording_->steps.insert(recording_->steps.end(), state_.carried_labels, {.kind = Step::kPopLabel});
  state_.carried_name = pipeline.carried_texts.front();
  state_.carried_labels = pipeline.carried_texts.size() - 1;
  for (const rscap::StringId label : std::span(pipeline.carried_texts).subspan(1)) {
    recording_->steps.push_back({.kind = Step::kPushLabel, .id = label});
  }
}

std::uint32_t CommandBuffer::boundPipeline(VkPipelineBindPoint point) const {
  return point == VK_PIPELINE_BIND_POINT_GRAPHICS ? state_.graphics_pipeline : state_.compute_pipeline;
}

void CommandBuffer::noteQuery(Call call, int opened) {
  noteStateCall(call);
  state_.open_queries += opened;
}

void CommandBuffer::pushLabel(const char* text) {
  recording_->steps.push_back({.kind = Step::kPushLabel, .id = device_.session().intern(text)});
}

}  // namespace rollscope::layer
