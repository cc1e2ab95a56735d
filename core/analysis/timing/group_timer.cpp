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
    EventTimes times = eventTimes(block, schedule, row);  // GCC would build a const one whole, in memory
    if (!times.duration || !block.counts(row) || events.kind[row] == EventKind::kBarrier ||
        (times.basis == Basis::kModelled) != (basis == Basis::kModelled)) {
      continue;
    }
    const double duration_ns = times.duration->fineNs();
    const bool is_shared = times.basis == Basis::kShared;
    const auto count = [&](std::vector<GroupTime>& groups, std::size_t id) {
      if (id >= groups.size()) {
        groups.resize(id + 1);
      }
      GroupTime& group = groups[id];
      ++group.events;
      group.total_ns += duration_ns;
      group.shared |= is_shared;
      group.is_kernel = events.kind[row] == EventKind::kDispatch;
    };
    count(labels_, valueAt(events.label, row));
    count(pipelines_, valueAt(events.pipeline, row));
  }
}

GroupTimes GroupTimer::result(const Names& names) const {
  return {longestFirst(labels_, [&](LabelId id) { return names.labelPath(id); }),
          longestFirst(pipelines_, [&](PipelineId id) { return names.pipelineName(id); })};
}

}  // namespace rollscope
