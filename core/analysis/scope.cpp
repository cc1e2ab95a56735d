#include "core/analysis/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rollscope {

std::string Scope::text() const {
  std::vector<std::string> parts;
  if (frames) {
    parts.push_back(frames->first == frames->last       ? fmt::format("frame {}", frames->first)
                    : frames->last == Frames::kToTheEnd ? fmt::format("frames from {}", frames->first)
                                                        : fmt::format("frames {}-{}", frames->first, frames->last));
  }
  if (time_ns) {
    parts.push_back(formatNs(time_ns->begin) + " to " + formatNs(time_ns->end));
  }
  if (label) {
    parts.push_back("label '" + *label + "'");
  }
  if (pipeline) {
    parts.push_back("pipeline '" + *pipeline + "'");
  }
  if (pass) {
    parts.push_back(fmt::format("pass {}", *pass));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::optional<Block> ScopeTest::narrow(const Names& names, const Block& block, const Schedule* schedule,
                                       std::int64_t origin_ns) {
  const std::vector<bool> rows = rowsOf(names, block, schedule, origin_ns);
  if (std::find(rows.begin(), rows.end(), false) == rows.end()) {
    return std::nullopt;
  }
  Block narrowed = block;
  narrowed.narrowed = true;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    narrowed.events.flags[row] |= rows[row] ? 0 : kOutOfScope;
  }
  return narrowed;
}

void ScopeTest::learnNames(const Names& names) {
  for (auto id = static_cast<LabelId>(labels_.size()); scope_.label && id <= names.labelCount(); ++id) {
    const rscap::Label label = names.label(id);
    const std::string_view name = names.text(label.name);
    labels_.push_back(valueAt(labels_, label.parent) || name == *scope_.label ||
                      (scope_.label->ends_with(name) && names.labelPath(id) == *scope_.label));
  }
  for (auto id = static_cast<PipelineId>(pipelines_.size()); scope_.pipeline && id <= names.pipelineCount(); ++id) {
    // One with no name is called "pipeline" and its hash, and the hash alone will do.
    pipelines_.push_back(names.pipelineName(id) == *scope_.pipeline ||
                         names.pipelineName(id) == "pipeline " + *scope_.pipeline);
  }
}

std::vector<bool> ScopeTest::rowsOf(const Names& names, const Block& block, const Schedule* schedule,
                                    std::int64_t origin_ns) {
  std::vector<bool> rows(block.size(), scope_.holdsFrame(block.frame));
  if (!scope_.holdsFrame(block.frame) || (!scope_.label && !scope_.pipeline && !scope_.pass && !scope_.time_ns)) {
    return rows;
  }
  learnNames(names);
  const auto touches = [&](std::size_t row) {
    const EventTimes times = eventTimes(block, schedule, row, origin_ns);
    return times.basis && times.start->ns() < scope_.time_ns->end && times.end->ns() >= scope_.time_ns->begin;
  };
  for (std::size_t row = 0; row < block.size(); ++row) {
    const RenderPass* const pass = scope_.pass ? block.passOf(row) : nullptr;
    rows[row] = (!scope_.pass || (pass != nullptr && pass->number == *scope_.pass)) &&
                (!scope_.label || valueAt(labels_, valueAt(block.events.label, row))) &&
                (!scope_.pipeline || valueAt(pipelines_, valueAt(block.events.pipeline, row))) &&
                (!scope_.time_ns || touches(row));
  }
  return rows;
}

}  // namespace rollscope
