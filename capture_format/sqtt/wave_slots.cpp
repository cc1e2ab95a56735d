#include "capture_format/sqtt/wave_slots.h"

#include <algorithm>
#include <bitset>

namespace rollscope::sqtt {

void WaveSlots::makeRoom(std::size_t count, double share_read) {
  constexpr double kMargin = 1.125;
  constexpr double kEnoughToJudge = 1 << 17;
  if (waves_.size() + count <= waves_.capacity()) {
    return;
  }
  const auto size = static_cast<double>(waves_.size());
  std::vector<Wave> larger;
  const double expected = size < kEnoughToJudge ? 0 : (size + static_cast<double>(count)) / share_read * kMargin;
  larger.reserve(count + static_cast<std::size_t>(std::max(size * 1.5, expected)));
  if (advise_ != nullptr) {
    advise_(larger.data(), larger.capacity() * sizeof(Wave));
  }
  larger.assign(waves_.begin(), waves_.end());
  waves_ = std::move(larger);
}

Wave& WaveSlots::addUnstarted(SlotKey key) { return unstarted_.emplace_back(waveIn(key)); }

void WaveSlots::credit(SlotKey key, const std::array<std::uint32_t, kCategoryCount>& instructions) {
  if (isOpen(key) && instructions != decltype(TracedWave::instructions){}) {
    trace_.traced_waves.push_back({open_[key], instructions});
  }
}

void WaveSlots::finish(std::uint64_t end_cycles) {
  trace_.end_cycles = end_cycles;
  std::bitset<256> units;
  for (SlotKey key = 0; key < open_.size(); ++key) {
    if (isOpen(key)) {
      waves_[open_[key]].end_cycles = last_end_ = end_cycles;
      ++trace_.running_at_end;
    }
    if (open_[key] != kNeverUsed) {
      units.set(waveIn(key).cu);
      trace_.slots_used = std::max<std::uint32_t>(trace_.slots_used, waveIn(key).slot + 1);
    }
  }
  trace_.units_used = units.count();
  trace_.last_wave_cycles = last_end_;
  trace_.waves = std::move(waves_);
  trace_.waves.insert(trace_.waves.begin(), unstarted_.begin(), unstarted_.end());
  const auto renumber = [&](auto& list) {
    for (auto& traced : list) {
      traced.wave += static_cast<std::uint32_t>(unstarted_.size());
    }
    std::sort(list.begin(), list.end(), [](const auto& a, const auto& b) { return a.wave < b.wave; });
  };
  renumber(trace_.traced_waves);
  renumber(trace_.wave_steps);
}

}  // namespace rollscope::sqtt
