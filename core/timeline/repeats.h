// Finds work that repeats, and how its durations are spread.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rollscope::compute {

// `times` copies in a row of a pattern of `period` items.
struct Repeat {
  std::size_t first = 0;
  std::size_t period = 1;
  std::size_t times = 1;

  std::size_t size() const { return period * times; }
  bool operator==(const Repeat&) const = default;
};

inline constexpr std::size_t kLongestPattern = 8;

// Cuts `keys` into repeats, at each place taking the one that covers most. An item that does not repeat
// stands alone.
std::vector<Repeat> findRepeats(std::span<const std::uint32_t> keys);

// How durations are spread. A slow tail does not stretch the bins, but falls in the last.
struct Histogram {
  std::int64_t first_ns = 0;  // where the first bin starts
  std::int64_t bin_ns = 1;
  std::vector<std::uint64_t> counts;
  std::int64_t least_ns = 0;
  std::int64_t median_ns = 0;
  std::int64_t most_ns = 0;
};

// Bins are whole multiples of the step in which the durations come, so a coarse clock leaves no comb.
Histogram makeHistogram(std::vector<std::int64_t> durations_ns, std::size_t most_bins);

}  // namespace rollscope::compute
