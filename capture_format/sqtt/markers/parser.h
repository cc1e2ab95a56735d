// Turns the words that a driver writes to the marker registers into markers.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capture_format/sqtt/markers/marker.h"

namespace rollscope::markers {

// AMD's driver cuts labels at 4096 bytes and Mesa does not cut them. A longer one is taken for damage.
inline constexpr std::uint32_t kMaxLabelBytes = 1U << 16;

// Splits the words that one queue writes to the two marker registers into markers. Queues interleave,
// so each needs a parser of its own.
class Parser {
 public:
  // Gives a marker when `word` completes one.
  std::optional<Marker> feed(std::uint32_t word);

  // Drops a partly read marker, after a loss of data.
  void reset() { words_.clear(); }
  bool insideMarker() const { return !words_.empty(); }

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace rollscope::markers
