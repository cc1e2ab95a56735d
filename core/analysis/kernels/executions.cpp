#include "core/analysis/kernels/executions.h"

#include <fmt/format.h>

#include "core/base/safe_text.h"

namespace rollscope::races {

std::uint32_t DispatchView::checksRun() const {
  if (check == nullptr || !check->unchecked_reason.empty()) {
    return 0;
  }
  return check->checks != 0 ? check->checks : hazards::kCheckRaces;
}

DispatchView LocatedExecution::dispatch(std::size_t index) const {
  const Place& place = places[index];
  return {place.event,
          place.pipeline,
          execution->commands,
          execution->commands.dispatches[place.entry],
          execution->checks.empty() ? nullptr : &execution->checks[index],
          place.counts};
}

bool isProgramDispatch(const Block& block, std::size_t row) {
  return block.events.kind[row] == EventKind::kDispatch && (!block.rolls || valueAt(block.events.pipeline, row) != 0);
}

Result<LocatedExecution> locateExecution(const Block& block, const ExecutionRecord& record) {
  if (!record.execution) {
    return fail(record.execution.error());
  }
  LocatedExecution located{.execution = *record.execution, .transfers_count = !block.narrowed};
  const hazards::Commands& commands = located.execution->commands;
  std::size_t row = record.first_row;
  for (std::size_t step = 0; step < commands.steps.size(); ++step) {
    if (commands.steps[step] != hazards::Step::kDispatch) {
      continue;
    }
    while (row < block.size() && !isProgramDispatch(block, row)) {
      ++row;
    }
    if (row >= block.size()) {
      return fail("it lists more dispatches than the capture has");
    }
    located.places.push_back(
        {block.first_event + row, valueAt(block.events.pipeline, row), commands.step_entries[step], block.counts(row)});
    ++row;
  }
  return located;
}

MemoryRange memoryOf(const hazards::Commands& commands, const hazards::BufferRange& range) {
  if (range.size_bytes == 0) {
    return {};
  }
  const hazards::Buffer& buffer = commands.buffers[range.buffer];
  const std::uint64_t begin = buffer.memory_offset_bytes + range.offset_bytes;
  return {buffer.memory, begin, begin + range.size_bytes};
}

std::string bufferName(const hazards::Commands& commands, const hazards::BufferRange& range) {
  return range.size_bytes == 0 ? std::string() : validUtf8(commands.buffers[range.buffer].name);
}

std::string describeBuffer(const hazards::Commands& commands, const hazards::BufferRange& range) {
  const bool is_image = range.size_bytes != 0 && commands.buffers[range.buffer].image;
  if (const std::string name = bufferName(commands, range); !name.empty()) {
    return fmt::format("{} '{}'", is_image ? "image" : "buffer", name);
  }
  return is_image ? "an image" : "a buffer";
}

std::string describeBinding(const DispatchView& view, std::size_t binding) {
  const spirv::BufferUse& use = view.use(binding);
  if (use.space == spirv::Space::kShared) {
    return use.name.empty() ? "shared memory" : fmt::format("shared `{}`", validUtf8(use.name));
  }
  if (use.space == spirv::Space::kAddress) {
    return "memory reached by device address";
  }
  std::string text = fmt::format("set {}, binding {}", use.set, use.binding);
  if (use.element != 0) {
    text += fmt::format("[{}]", use.element);
  }
  std::string names = validUtf8(use.name);
  if (const hazards::BufferRange& range = view.dispatch.ranges[binding]; !bufferName(view.commands, range).empty()) {
    names += (names.empty() ? "" : " in ") + describeBuffer(view.commands, range);
  }
  return names.empty() ? text : fmt::format("{} ({})", text, names);
}

}  // namespace rollscope::races
