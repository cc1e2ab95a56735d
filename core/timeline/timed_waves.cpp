#include "core/timeline/timed_waves.h"

#include <algorithm>
#include <numeric>

namespace rollscope::isa {
namespace {

IsaWord laneOfClass(code::Class type) {
  switch (type) {
    case code::Class::kVectorAlu:
      return IsaWord::kVectorAlu;
    case code::Class::kScalarAlu:
      return IsaWord::kScalarAlu;
    case code::Class::kVectorMemory:
      return IsaWord::kVectorMemory;
    case code::Class::kScalarMemory:
      return IsaWord::kScalarMemory;
    case code::Class::kLds:
      return IsaWord::kLdsOrExport;
    case code::Class::kBranch:
    case code::Class::kEnd:
      return IsaWord::kBranch;
    default:
      return IsaWord::kWait;
  }
}

}  // namespace

std::size_t WaveHistogram::rankOf(std::size_t wave) const {
  return std::find(order.begin(), order.end(), wave) - order.begin();
}

WaveHistogram histogramOf(const KernelTiming& kernel) {
  constexpr std::int64_t kMostBins = 20;
  const auto cycles = [&](std::size_t wave) { return kernel.waves[wave].cycles(); };
  WaveHistogram histogram{std::vector<std::size_t>(kernel.waves.size())};
  std::vector<std::size_t>& order = histogram.order;
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return cycles(a) < cycles(b); });
  const std::int64_t width = (cycles(order.back()) - cycles(order.front())) / kMostBins + 1;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const std::int64_t own = cycles(order[rank]);
    histogram.bins.resize((own - cycles(order.front())) / width + 1, {.first = rank, .shortest = own});
    histogram.bins.back().longest = own;
    histogram.tallest = std::max(histogram.tallest, ++histogram.bins.back().count);
  }
  return histogram;
}

WaveLanes lanesOf(const KernelTiming& kernel, std::size_t wave) {
  WaveLanes lanes;
  walkWave(*kernel.program, kernel.waves[wave], [&](const Visit& visit) {
    const IsaWord lane = laneOfClass(kernel.program->lines()[visit.line].type());
    lanes[static_cast<std::size_t>(lane)].row(0).append({visit.start, visit.start + visit.latency}, visit.line);
  });
  return lanes;
}

}  // namespace rollscope::isa
