#include "core/analysis/waves/event_waves.h"

#include <algorithm>
#include <functional>

namespace rollscope::trace {

EventWaves wavesOfEvent(const ThreadTrace& trace, EventIndex event, std::uint32_t frame) {
  EventWaves sums;
  const timeline::TimeRange work = event < trace.events.size() ? trace.events[event].work : timeline::TimeRange{};
  double all_cycles = 0;
  double whole_cycles = 0;
  double whole_waves = 0;
  for (const Engine& engine : trace.engines) {
    if (engine.frame != frame) {
      continue;
    }
    sums.wave_slots += engine.wave_slots;
    const auto& waves = engine.stream.waves;
    const auto first_from = [&](timeline::Time time) {
      return std::partition_point(waves.begin(), waves.end(),
                                  [&](const sqtt::Wave& wave) { return engine.timeOf(wave.start_cycles) < time; });
    };
    std::for_each(first_from(work.begin), first_from(work.end + 1), [&](const sqtt::Wave& wave) {
      if (wave.event == event) {
        const auto cycles = static_cast<double>(engine.rangeOf(wave).length());
        ++sums.waves;
        all_cycles += cycles;
        whole_cycles += wave.has_start && wave.has_end ? cycles : 0;
        whole_waves += wave.has_start && wave.has_end ? 1 : 0;
      }
    });
    for (const sqtt::TracedWave& traced : engine.stream.traced_waves) {
      if (waves[traced.wave].event == event) {
        ++sums.traced_waves;
        std::transform(traced.instructions.begin(), traced.instructions.end(), sums.instructions.begin(),
                       sums.instructions.begin(), std::plus<>());
      }
    }
  }
  sums.mean_cycles = whole_waves > 0 ? std::optional(whole_cycles / whole_waves) : std::nullopt;
  sums.mean_running = work.empty() ? 0 : all_cycles / static_cast<double>(work.length());
  return sums;
}

}  // namespace rollscope::trace
