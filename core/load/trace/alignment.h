// Puts the engines of a traced run, each with a clock of its own, on one time line.
#pragma once

#include <optional>

#include "core/load/trace/traced_run.h"

namespace rollscope::trace {

// The engine to read commands from. All see the same ones, but some may have lost a part.
const Engine& referenceEngine(const TracedRun& traced);

// The reference clock's readings in one run, and where they fall in the capture's time.
class ReferenceClock {
 public:
  explicit ReferenceClock(const TracedRun& traced);

  // Empty if the samples are too few to tell.
  std::optional<double> shaderHz() const { return usualClockHz(fits_, tick_hz_); }

  // Gives each engine its ClockMap, such that the run's first command or wave falls at `start`.
  void align(TracedRun& traced, Clock clock, std::int64_t start);

  // After align(). Empty if no engine read the reference clock.
  std::optional<std::int64_t> timeOfTick(std::uint64_t tick) const;

 private:
  double tick_hz_;
  std::optional<std::uint64_t> first_tick_;
  std::vector<std::vector<ClockMap::Knot>> fits_;  // by engine
  double time_per_tick_ = 0;
  double time_of_first_tick_ = 0;
};

}  // namespace rollscope::trace
