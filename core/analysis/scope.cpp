#include "core/analysis/scope.h"

namespace rollscope {

void ScopeTest::learnNames(const Names& names) {
  for (auto id = static_cast<LabelId>(labels_.size()); scope_.label && id <= names.labelCount(); ++id) {
    const rscap::Label label = names.label(id);
    const std::string_view name = names.text(label.name);
    labels_.push_back(valueAt(labels_, label.parent) || name == *scope_.label ||
                      (scope_.label->ends_with(name) && names.labelPath(id) == *scope_.label));
  }
  for (auto id = static_cast<PipelineId>(pipelines_.size()); scope_.pipeline && id <= names.pipelineCount(); ++id) {
    pipelines_.push_back(names.pipelineName(id) == *scope_.pipeline);
  }
}

std::vector<bool> ScopeTest::rowsOf(const Names& names, const Block& block, const Schedule* schedule,
                                    std::int64_t origin_ns) {
  std::vector<bool> rows(block.size(), scope_.holdsFrame(block.frame));
  if (!scope_.holdsFrame(block.frame) || (!scope_.label && !scope_.pipeline && !scope_.time_ns)) {
    return rows;
  }
  learnNames(names);
  const auto touches = [&](std::size_t row) {
    const EventTimes times = eventTimes(block, schedule, row, origin_ns);
    return times.basis && times.start->ns() < scope_.time_ns->end && times.end->ns() >= scope_.time_ns->begin;
  };
  for (std::size_t row = 0; row < block.size(); ++row) {
    rows[row] = (!scope_.label || valueAt(labels_, valueAt(block.events.label, row))) &&
                (!scope_.pipeline || valueAt(pipelines_, valueAt(block.events.pipeline, row))) &&
                (!scope_.time_ns || touches(row));
  }
  return rows;
}

}  // namespace rollscope
