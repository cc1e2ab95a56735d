#include "core/model/event_times.h"

#include <algorithm>

namespace rollscope {

std::int64_t measuredOriginNs(const Capture& capture) {
  // A trace's times already count from its start, and so do its waves'.
  if (capture.trace) {
    return 0;
  }
  std::optional<std::int64_t> origin;
  const auto consider = [&](std::int64_t ns) { origin = std::min(origin.value_or(ns), ns); };
  for (const auto& block : capture.blocks) {
    for (std::size_t row = 0; row < block->events.start_ns.size(); ++row) {
      if (block->isTimed(row)) {
        consider(block->events.start_ns[row]);
      }
    }
    for (const rscap::Submit& submit : block->submits) {
      for (const std::int64_t ns : {submit.cpu_start_ns, submit.gpu_start_ns}) {
        if (ns != 0) {
          consider(ns);
        }
      }
    }
  }
  return origin.value_or(0);
}

EventTimes eventTimes(const Block& block, const Schedule* schedule, std::size_t row, std::int64_t origin_ns) {
  EventTimes times;
  const bool is_barrier = block.events.kind[row] == EventKind::kBarrier;
  const auto place = [&](std::int64_t start, std::int64_t length, Clock clock, Basis basis) {
    times.start = {start, clock};
    times.end = {start + length, clock};
    if (basis != Basis::kShared || !is_barrier) {
      times.duration = {length, clock};
    }
    times.basis = basis;
  };
  if (schedule != nullptr && isOnScheduleAxis(block)) {
    if (!block.observed || block.isTimed(row)) {
      place(schedule->start[row], schedule->end[row] - schedule->start[row], schedule->clock, schedule->basis);
    }
  } else if (block.isTimed(row)) {
    place(block.events.start_ns[row] - origin_ns, block.events.duration_ns[row], {},
          block.has(row, rscap::kSharedTime) ? Basis::kShared : Basis::kMeasured);
  }
  if (schedule != nullptr && block.rolls && schedule->stalls_known) {
    const Stall* const stall = block.has(row, kRolled) ? schedule->stallOf(block.first_event + row) : nullptr;
    times.stall = {stall != nullptr ? stall->end - stall->start : 0, schedule->clock};
  }
  if (schedule != nullptr && block.rolls && !is_barrier) {
    times.context = schedule->bank[row];
  }
  return times;
}

}  // namespace rollscope
