#include "core/model/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/base/safe_text.h"

namespace rollscope {

const Stall* Schedule::stallOf(EventIndex event) const {
  const auto found =
      std::partition_point(stalls.begin(), stalls.end(), [&](const Stall& stall) { return stall.event < event; });
  return found != stalls.end() && found->event == event ? &*found : nullptr;
}

const RenderPass* Block::passOf(std::size_t row) const {
  const auto found =
      std::partition_point(passes.begin(), passes.end(), [&](const RenderPass& pass) { return pass.end_row <= row; });
  return found != passes.end() && found->first_row <= row ? &*found : nullptr;
}

std::string_view kindName(EventKind kind) {
  constexpr std::string_view kNames[] = {"draw", "dispatch", "barrier"};
  return kNames[static_cast<std::size_t>(kind)];
}

void Names::append(rscap::Tables added) {
  for (std::string& text : added.strings) {
    tables_.strings.push_back(validUtf8(std::move(text)));
  }
  std::copy(added.labels.begin(), added.labels.end(), std::back_inserter(tables_.labels));
  std::copy(added.pipelines.begin(), added.pipelines.end(), std::back_inserter(tables_.pipelines));
  std::copy(added.queues.begin(), added.queues.end(), std::back_inserter(tables_.queues));
}

std::string_view Names::text(StringId id) const {
  return id - 1 < tables_.strings.size() ? std::string_view(tables_.strings[id - 1]) : std::string_view();
}

std::string Names::labelPath(LabelId id) const {
  // A program that never pops its labels nests them without end, and reports hold the path of each.
  constexpr int kMaxDepth = 16;
  constexpr std::size_t kMaxBytes = 1024;
  std::string path(text(label(id).name));
  id = label(id).parent;
  for (int depth = 1; id != 0 && depth < kMaxDepth && path.size() + text(label(id).name).size() < kMaxBytes;
       ++depth, id = label(id).parent) {
    path = fmt::format("{} / {}", text(label(id).name), path);
  }
  return id == 0 ? path : "… / " + path;
}

// A label's id is larger than its parent's.
LabelId Names::commonLabel(LabelId a, LabelId b) const {
  while (a != b && a != 0 && b != 0) {
    LabelId& inner = a > b ? a : b;
    inner = label(inner).parent;
  }
  return a == b ? a : 0;
}

std::string Names::pipelineName(PipelineId id) const {
  const rscap::Pipeline entry = pipeline(id);
  if (id == 0 || entry.name != 0) {
    return std::string(text(entry.name));
  }
  return entry.hash != 0 ? fmt::format("pipeline {:016x}", entry.hash) : fmt::format("pipeline {}", id);
}

std::vector<std::uint32_t> Capture::frameNumbers() const {
  std::vector<std::uint32_t> numbers;
  for (const auto& block : blocks) {
    if (numbers.empty() || numbers.back() != block->frame) {
      numbers.push_back(block->frame);
    }
  }
  return numbers;
}

Blocks Capture::frame(std::uint32_t number) const {
  const auto first =
      std::partition_point(blocks.begin(), blocks.end(), [&](const auto& block) { return block->frame < number; });
  return {first, std::partition_point(first, blocks.end(), [&](const auto& block) { return block->frame == number; })};
}

const CompiledShaders* Capture::compiledFor(PipelineId pipeline) const {
  const auto found = compiled.find(names.pipeline(pipeline).compiled);
  return found != compiled.end() ? found->second.get() : nullptr;
}

bool Capture::complete() const {
  return std::none_of(notes.begin(), notes.end(), [](const rscap::Note& note) { return note.damage; });
}

EventIndex Capture::eventCount() const {
  return blocks.empty() ? 0 : blocks.back()->first_event + blocks.back()->size();
}

EventRef Capture::locate(EventIndex event) const {
  const auto found = std::partition_point(
      blocks.begin(), blocks.end(), [&](const auto& block) { return block->first_event + block->size() <= event; });
  if (found == blocks.end() || (*found)->first_event > event) {
    return {};
  }
  return {found->get(), static_cast<std::size_t>(found - blocks.begin()), event - (*found)->first_event};
}

}  // namespace rollscope
