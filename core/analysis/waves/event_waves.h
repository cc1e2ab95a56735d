// What the waves of one draw or dispatch come to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/model/schedule.h"
#include "core/model/thread_trace.h"

namespace rollscope::trace {

struct EventWaves {
  std::uint64_t waves = 0;
  std::optional<double> mean_cycles;  // of those whose start and end were both seen
  double mean_running = 0;            // from its first wave's start to its last one's end
  std::uint64_t wave_slots = 0;       // of the engines traced in its frame
  std::uint64_t traced_waves = 0;     // those whose instructions are in the sums
  std::array<std::uint64_t, sqtt::kCategoryCount> instructions{};
};

EventWaves wavesOfEvent(const ThreadTrace& trace, EventIndex event, std::uint32_t frame);

}  // namespace rollscope::trace
