// The one place that says when an event ran, how long it stalled and in which context.
#pragma once

#include <cstdint>
#include <optional>

#include "core/model/capture.h"

namespace rollscope {

// From the best evidence that the event's block has. A figure that is unknown or in doubt is absent.
struct EventTimes {
  std::optional<Ticks> start;  // from the start of the capture
  std::optional<Ticks> end;
  std::optional<Ticks> duration;  // light timing knows a barrier's place, where it starts and ends, but not this
  std::optional<Basis> basis;     // of those three; present if `start` is
  std::optional<Ticks> stall;     // always modelled
  std::optional<std::uint8_t> context;
};

// The earliest measured time in the capture's blocks; 0 if there is none.
std::int64_t measuredOriginNs(const Capture& capture);

// Whether the schedule's stalls and contexts lie on the same axis as the block's events.
inline bool isOnScheduleAxis(const Block& block) { return block.observed || block.events.start_ns.empty(); }

// `schedule` is the block's. Without one, only what a GPU timed is known. Inlined, it costs only the figures used.
[[gnu::always_inline]] inline EventTimes eventTimes(const Block& block, const Schedule* schedule, std::size_t row,
                                                    std::int64_t origin_ns = 0) {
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

// Whether a start and an end are both known, and near enough to zero for sums of them not to overflow.
inline bool isSpan(std::int64_t start_ns, std::int64_t end_ns) {
  constexpr std::int64_t kLatestNs = std::int64_t{1} << 60;
  constexpr std::int64_t kLongestNs = std::int64_t{1} << 42;  // over an hour
  return start_ns > 0 && end_ns >= start_ns && end_ns < kLatestNs && end_ns - start_ns < kLongestNs;
}

}  // namespace rollscope
