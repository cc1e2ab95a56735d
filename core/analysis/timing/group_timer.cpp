#include "core/analysis/timing/group_timer.h"

#include <algorithm>

#include "core/model/event_times.h"

namespace rollscope {
namespace {

std::vector<GroupTime> longestFirst(const std::vector<GroupTime>& by_id, const auto& name_of) {
  std::vector<GroupTime> times;
  for (std::uint32_t id = 0; id < by_id.size(); ++id) {
    if (by_id[id].events > 0) {
      times.emplace_back(by_id[id]).name = name_of(id);
    }
  }
  std::stable_sort(times.begin(), times.end(), [](const auto& a, const auto& b) { return a.total_ns > b.total_ns; });
  return times;
}

}  // namespace

void GroupTimer::add(const Block& block, const Schedule* schedule, Basis basis) {
  const rscap::Commands& events = block.events;
  if (basis == Basis::kModelled ? events.label.empty() && events.pipeline.empty() : events.start_ns.empty()) {
    return;
  }
  for (std::size_t row = 0; row < block.size(); ++row) {
    const EventTimes times = eventTimes(block, schedule, row);
    if (!times.duration || !block.counts(row) || events.kind[row] == EventKind::kBarrier ||
        (times.basis == Basis::kModelled) != (basis == Basis::kModelled)) {
      continue;
    }
    const double duration_ns = times.duration->fineNs();
    for (const auto& [groups, id] :
         {std::pair(&labels_, valueAt(events.label, row)), std::pair(&pipelines_, valueAt(events.pipeline, row))}) {
      groups->resize(std::max<std::size_t>(groups->size(), id + 1));
      GroupTime& group = (*groups)[id];
      ++group.events;
      group.total_ns += duration_ns;
      group.shared |= times.basis == Basis::kShared;
      group.is_kernel = events.kind[row] == EventKind::kDispatch;
    }
  }
}

GroupTimes GroupTimer::result(const Names& names) const {
  return {longestFirst(labels_, [&](LabelId id) { return names.labelPath(id); }),
          longestFirst(pipelines_, [&](PipelineId id) { return names.pipelineName(id); })};
}

}  // namespace rollscope
