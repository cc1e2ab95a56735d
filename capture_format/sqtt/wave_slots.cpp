#include "capture_format/sqtt/wave_slots.h"

#include <algorithm>
#include <bitset>

namespace rollscope::sqtt {

void WaveSlots::credit(SlotKey key, const std::array<std::uint32_t, kCategoryCount>& instructions) {
  if (isOpen(key) && instructions != decltype(TracedWave::instructions){}) {
    trace_.traced_waves.push_back({open_[key].index, instructions});
  }
}

void WaveSlots::finish(std::uint64_t end_cycles) {
  trace_.end_cycles = end_cycles;
  std::bitset<256> units;
  for (SlotKey key = 0; key < open_.size(); ++key) {
    if (open_[key].wave != nullptr) {
      open_[key].wave->end_cycles = trace_.last_wave_cycles = end_cycles;
    }
    if (open_[key].ever_used) {
      units.set(waveIn(key).cu);
      trace_.slots_used = std::max<std::uint32_t>(trace_.slots_used, waveIn(key).slot + 1);
    }
  }
  trace_.units_used = units.count();
  trace_.waves.insert(trace_.waves.begin(), unstarted_.begin(), unstarted_.end());
  for (TracedWave& traced : trace_.traced_waves) {
    traced.wave += static_cast<std::uint32_t>(unstarted_.size());
  }
  std::sort(trace_.traced_waves.begin(), trace_.traced_waves.end(),
            [](const TracedWave& a, const TracedWave& b) { return a.wave < b.wave; });
}

}  // namespace rollscope::sqtt
