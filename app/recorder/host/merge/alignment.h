// Pairs up the equal items of two sequences.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rollscope::recorder {

struct Match {
  std::size_t left;
  std::size_t right;
};

// Pairs up equal keys in order, as a diff does (Myers, 1986). The pairing is a longest one if the
// lists differ in at most `max_edits` places; beyond that it is found in stretches of that many.
std::vector<Match> alignKeys(std::span<const std::uint64_t> left, std::span<const std::uint64_t> right,
                             int max_edits = 1000);

}  // namespace rollscope::recorder
