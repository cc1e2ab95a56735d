#include "core/model/thread_trace.h"

namespace rollscope {

std::uint64_t ThreadTrace::waveCount() const {
  std::uint64_t count = 0;
  for (const trace::Engine& engine : engines) {
    count += engine.stream.waves.size();
  }
  return count;
}

std::array<std::uint64_t, sqtt::kCategoryCount> ThreadTrace::instructionTotals() const {
  std::array<std::uint64_t, sqtt::kCategoryCount> totals{};
  for (const trace::Engine& engine : engines) {
    for (const sqtt::TracedWave& wave : engine.stream.traced_waves) {
      for (std::size_t category = 0; category < totals.size(); ++category) {
        totals[category] += wave.instructions[category];
      }
    }
  }
  return totals;
}

}  // namespace rollscope
