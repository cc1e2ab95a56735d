#include "core/timeline/repeats.h"

#include <algorithm>
#include <numeric>

namespace rollscope::compute {

std::vector<Repeat> findRepeats(std::span<const std::uint32_t> keys) {
  std::vector<Repeat> repeats;
  for (std::size_t first = 0; first < keys.size(); first += repeats.back().size()) {
    Repeat best{first};
    for (std::size_t period = 1; period <= kLongestPattern && first + 2 * period <= keys.size(); ++period) {
      const auto end = std::mismatch(keys.begin() + first + period, keys.end(), keys.begin() + first).first;
      const Repeat candidate{first, period, (end - keys.begin() - first) / period};
      if (candidate.times > 1 && candidate.size() > best.size()) {
        best = candidate;
      }
    }
    repeats.push_back(best);
  }
  return repeats;
}

Histogram makeHistogram(std::vector<std::int64_t> durations_ns, std::size_t most_bins) {
  if (durations_ns.empty()) {
    return {};
  }
  std::sort(durations_ns.begin(), durations_ns.end());
  Histogram histogram{.first_ns = durations_ns.front(),
                      .least_ns = durations_ns.front(),
                      .median_ns = durations_ns[durations_ns.size() / 2],
                      .most_ns = durations_ns.back()};
  std::int64_t step_ns = 0;
  for (const std::int64_t duration_ns : durations_ns) {
    step_ns = std::gcd(step_ns, duration_ns - histogram.first_ns);
  }
  step_ns = std::max<std::int64_t>(step_ns, 1);
  const auto above_least = [&](std::size_t percent) {
    return durations_ns[(durations_ns.size() - 1) * percent / 100] - histogram.first_ns;
  };
  const std::int64_t steps = std::min(above_least(98), 3 * above_least(75)) / step_ns;
  histogram.bin_ns = step_ns * (steps / static_cast<std::int64_t>(most_bins) + 1);
  const std::int64_t last_bin =
      std::min<std::int64_t>((histogram.most_ns - histogram.first_ns) / histogram.bin_ns, most_bins - 1);
  histogram.counts.resize(last_bin + 1);
  for (const std::int64_t duration_ns : durations_ns) {
    ++histogram.counts[std::min((duration_ns - histogram.first_ns) / histogram.bin_ns, last_bin)];
  }
  return histogram;
}

}  // namespace rollscope::compute
