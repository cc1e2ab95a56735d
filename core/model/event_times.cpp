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
  if (block.isTimed(row) && !block.observed) {
    times.start_ns = block.events.start_ns[row] - origin_ns;
    times.end_ns = *times.start_ns + block.events.duration_ns[row];
    times.basis = block.has(row, rscap::kSharedTime) ? Basis::kModelled : Basis::kMeasured;
  } else if (schedule != nullptr &&
             (block.observed ? !block.has(row, rscap::kUntimed) : block.events.start_ns.empty())) {
    times.start_ns = schedule->clock.toNs(schedule->start[row]);
    times.end_ns = schedule->clock.toNs(schedule->end[row]);
    times.basis = schedule->basis;
  }
  if (schedule != nullptr && block.rolls) {
    const Stall* const stall = schedule->stallOf(block.first_event + row);
    times.stall_ns = stall != nullptr ? schedule->clock.toNs(stall->end - stall->start) : 0;
    if (block.events.kind[row] != EventKind::kBarrier) {
      times.context = schedule->bank[row];
    }
  }
  return times;
}

}  // namespace rollscope
