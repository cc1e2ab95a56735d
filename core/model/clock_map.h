// Brings the clocks of a trace's shader engines onto one axis.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::trace {

// Damage can put a token any time later; times are held to this, so that their sums cannot overflow.
inline constexpr double kLatestTime = 0x1p52;

// Turns one engine's cycles into the capture's time, whose unit is a cycle at the trace's usual
// shader clock. Engines start counting at different moments, and their clocks change speed and stop.
class ClockMap {
 public:
  struct Knot {
    double cycles = 0;
    double time = 0;
  };

  // Where the engine's clock is taken to have stood still, between two knots too far apart in time.
  enum class Pause : std::uint8_t { kHalfway, kBeforeKnot };

  ClockMap() = default;

  // Knots must rise in cycles. Where they fall in time, the map goes on at the usual speed.
  ClockMap(std::span<const Knot> knots, Pause pause);

  // Neither ever falls as its argument rises. Times before the capture's start give 0.
  std::int64_t timeOf(std::uint64_t cycles) const;
  std::uint64_t cyclesOf(std::int64_t time) const;

  double exactTimeOf(std::uint64_t cycles) const;
  void shift(double time);

 private:
  std::vector<Knot> knots_{Knot{}};
};

// Straight lines through samples that jitter, with times in ticks since `first_tick`.
std::vector<ClockMap::Knot> fitSamples(std::span<const sqtt::ClockSample> samples, std::uint64_t first_tick,
                                       double tick_hz);

// The shader clock at which most of the cycles between such knots ran, if they span enough time to tell.
std::optional<double> usualClockHz(std::span<const std::vector<ClockMap::Knot>> fits, double tick_hz);

}  // namespace rollscope::trace
