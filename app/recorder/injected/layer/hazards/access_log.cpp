#include "app/recorder/injected/layer/hazards/access_log.h"

#include <algorithm>
#include <utility>

namespace rollscope::layer {
namespace {

// Loops repeat a few commands, so only the latest entries are worth comparing.
template <typename T>
std::uint32_t findOrAppend(std::vector<T>& table, const T& entry, std::size_t first_shareable = 0) {
  constexpr std::size_t kLookBack = 8;
  const std::size_t first = std::max(first_shareable, table.size() - std::min(table.size(), kLookBack));
  for (std::size_t index = table.size(); index > first; --index) {
    if (table[index - 1] == entry) {
      return index - 1;
    }
  }
  table.push_back(entry);
  return table.size() - 1;
}

bool isSameRange(const hazards::Commands& commands, const hazards::BufferRange& recorded, const BoundRange& now) {
  if (recorded.size_bytes != now.size_bytes || now.buffer == nullptr) {
    return recorded.size_bytes == now.size_bytes;
  }
  const hazards::Buffer& buffer = commands.buffers[recorded.buffer];
  return buffer.memory == now.buffer->record.memory && buffer.memory_offset_bytes + recorded.offset_bytes ==
                                                           now.buffer->record.memory_offset_bytes + now.offset_bytes;
}

}  // namespace

const Kernel& AccessLog::unknownKernel() {
  static const Kernel kUnknown{.shader = {.unread_reason = "its shader did not come from a compute pipeline"}};
  return kUnknown;
}

hazards::BufferRange AccessLog::record(const BoundRange& range) {
  if (range.buffer == nullptr) {
    return {};
  }
  const auto [entry, added] = buffer_indices_.try_emplace(range.buffer->id, commands_.buffers.size());
  if (added) {
    commands_.buffers.push_back(range.buffer->record);
  }
  return {entry->second,      range.offset_bytes, range.size_bytes,
          range.texels.bytes, range.texels.width, range.texels.height};
}

const KnownSet& AccessLog::rememberSet(VkDescriptorSet handle, std::shared_ptr<DescriptorSet> set) {
  DescriptorSet* const kept = kept_sets_.emplace_back(std::move(set)).get();
  return recent_sets_.add() = {handle, {std::shared_ptr<DescriptorSet>(), kept}};
}

void AccessLog::reserveSteps(std::size_t count) {
  commands_.steps.reserve(count);
  commands_.step_entries.reserve(count);
}

std::uint32_t AccessLog::shaderIndex() {
  const auto [entry, added] = shader_indices_.try_emplace(kernel_, commands_.shaders.size());
  if (added) {
    commands_.shaders.push_back(kernel().shader);
  }
  return entry->second;
}

const hazards::Dispatch& AccessLog::addDispatch(const BoundRange& arguments, std::uint64_t update_count) {
  next_dispatch_.shader = shaderIndex();
  next_dispatch_.arguments = record(arguments);
  next_dispatch_.ranges.clear();
  bool is_late = false;
  for (const spirv::BufferUse& use : kernel().shader.summary.buffers) {
    next_dispatch_.ranges.push_back(record(resolve(sets_, use)));
    is_late |= use.set < sets_.size() && sets_[use.set].set && sets_[use.set].set->layout->updatesAfterBind();
  }
  if (is_late) {
    late_dispatches_.push_back({static_cast<std::uint32_t>(commands_.dispatches.size()), checks_.size(), sets_});
  }
  const std::size_t first_shareable = late_dispatches_.empty() ? 0 : late_dispatches_.back().entry + 1;
  addStep(hazards::Step::kDispatch, findOrAppend(commands_.dispatches, next_dispatch_, first_shareable));
  if (!is_late && arguments.buffer == nullptr) {
    rememberDispatch(update_count);
  }
  return commands_.dispatches[commands_.step_entries.back()];
}

// A pushed set would have to be copied at the next push, and seldom comes again.
void AccessLog::rememberDispatch(std::uint64_t update_count) {
  if (std::none_of(sets_.begin(), sets_.end(), [](const BoundSet& bound) { return bound.pushed; })) {
    KnownDispatch& known = recent_dispatches_.add();
    known.kernel = kernel_.get();
    known.sets = sets_;
    known.update_count = update_count;
    known.entry = commands_.step_entries.back();
  }
}

void AccessLog::addBareDispatch(const std::string& unread_reason) {
  const auto [entry, added] = bare_dispatches_.try_emplace(unread_reason, commands_.dispatches.size());
  if (added) {
    commands_.dispatches.push_back({static_cast<std::uint32_t>(commands_.shaders.size())});
    commands_.shaders.push_back({.unread_reason = unread_reason});
  }
  addStep(hazards::Step::kDispatch, entry->second);
}

void AccessLog::addTransfer(const BoundRange& source, const BoundRange& destination) {
  addStep(hazards::Step::kTransfer, commands_.transfers.size());
  commands_.transfers.push_back({record(source), record(destination)});
}

// Draws often take their arguments one after another from one buffer, and then share a step.
void AccessLog::addDrawArguments(const BoundRange& arguments) {
  const hazards::BufferRange range = record(arguments);
  if (!commands_.steps.empty() && commands_.steps.back() == hazards::Step::kTransfer &&
      commands_.transfers.back().reader == hazards::Reader::kDrawArguments) {
    hazards::BufferRange& last = commands_.transfers.back().source;
    if (last.buffer == range.buffer && last.offset_bytes <= range.offset_bytes &&
        range.offset_bytes <= last.offset_bytes + last.size_bytes) {
      last.size_bytes = std::max(last.size_bytes, range.offset_bytes + range.size_bytes - last.offset_bytes);
      return;
    }
  }
  addStep(hazards::Step::kTransfer, commands_.transfers.size());
  commands_.transfers.push_back({range, {}, hazards::Reader::kDrawArguments});
}

// Only what a dispatch can write matters, and that once between other steps.
void AccessLog::addDrawRead(const BoundRange& range) {
  if (range.buffer != nullptr && range.buffer->is_storage &&
      draw_reads_.insert({range.buffer->id, range.offset_bytes, range.size_bytes}).second) {
    addStep(hazards::Step::kTransfer, commands_.transfers.size());
    commands_.transfers.push_back({record(range), {}, hazards::Reader::kDraw});
  }
}

void AccessLog::beginPass(const std::vector<hazards::Barrier>& dependencies) {
  pass_dependencies_ = dependencies;
  addPassDependencies();
}

void AccessLog::endPass() {
  addPassDependencies();
  pass_dependencies_.clear();
}

void AccessLog::addPassDependencies() {
  for (const hazards::Barrier& barrier : pass_dependencies_) {
    addBarrier(barrier);
    addDependency(hazards::Step::kBarrier);
  }
}

void AccessLog::addDependency(hazards::Step step) {
  if (!next_dependency_.barriers.empty()) {
    addStep(step, findOrAppend(commands_.dependencies, next_dependency_));
    next_dependency_.barriers.clear();
  }
}

void AccessLog::addNewGlobalBarrier(BarrierScopes scopes) {
  addBarrier({scopes.source_stages, scopes.source_access, scopes.destination_stages, scopes.destination_access});
  addDependency(hazards::Step::kBarrier);
  global_scopes_ = scopes;
  global_entry_ = commands_.step_entries.back();
}

void AccessLog::addSecondary(const AccessLog& secondary) {
  const hazards::Commands& added = secondary.commands_;
  const auto first_buffer = static_cast<std::uint32_t>(commands_.buffers.size());
  for (std::size_t index = 0; index < added.steps.size(); ++index) {
    const hazards::Step step = added.steps[index];
    const std::size_t first_entry = step == hazards::Step::kDispatch   ? commands_.dispatches.size()
                                    : step == hazards::Step::kTransfer ? commands_.transfers.size()
                                                                       : commands_.dependencies.size();
    addStep(step, first_entry + added.step_entries[index]);
  }
  if (!secondary.late_dispatches_.empty()) {
    kept_sets_.insert(kept_sets_.end(), secondary.kept_sets_.begin(), secondary.kept_sets_.end());
  }
  for (LateDispatch late : secondary.late_dispatches_) {
    late.entry += commands_.dispatches.size();
    late.check += checks_.size();
    late_dispatches_.push_back(std::move(late));
  }
  for (hazards::Dispatch dispatch : added.dispatches) {
    dispatch.shader += commands_.shaders.size();
    dispatch.arguments.buffer += first_buffer;
    for (hazards::BufferRange& range : dispatch.ranges) {
      range.buffer += first_buffer;
    }
    commands_.dispatches.push_back(std::move(dispatch));
  }
  for (hazards::Transfer transfer : added.transfers) {
    transfer.source.buffer += first_buffer;
    transfer.destination.buffer += first_buffer;
    commands_.transfers.push_back(transfer);
  }
  for (const hazards::Dependency& dependency : added.dependencies) {
    for (hazards::Barrier& barrier : commands_.dependencies.emplace_back(dependency).barriers) {
      barrier.range.buffer += first_buffer;
    }
  }
  for (const CheckedRun& check : secondary.checks_) {
    checks_.emplace_back(check).plan.moveBuffers(first_buffer);
  }
  commands_.shaders.insert(commands_.shaders.end(), added.shaders.begin(), added.shaders.end());
  commands_.buffers.insert(commands_.buffers.end(), added.buffers.begin(), added.buffers.end());
}

std::shared_ptr<const AccessLog> AccessLog::withCurrentDescriptors() const {
  std::shared_ptr<AccessLog> current;
  for (const LateDispatch& late : late_dispatches_) {
    const hazards::Dispatch& dispatch = commands_.dispatches[late.entry];
    const std::vector<spirv::BufferUse>& uses = commands_.shaders[dispatch.shader].summary.buffers;
    for (std::size_t binding = 0; binding < uses.size(); ++binding) {
      const BoundRange now = resolve(late.sets, uses[binding]);
      if (isSameRange(commands_, dispatch.ranges[binding], now)) {
        continue;
      }
      if (!current) {
        current = std::make_shared<AccessLog>(*this);
      }
      current->commands_.dispatches[late.entry].ranges[binding] = current->record(now);
      if (late.check < checks_.size()) {
        current->checks_[late.check].plan.giveUp("its descriptors changed after it was recorded");
      }
    }
  }
  return current;
}

}  // namespace rollscope::layer
