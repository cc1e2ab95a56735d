// What the checks of a dispatch did not cover.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/analysis/kernels/buffer_races.h"

namespace rollscope::races {

// With those of hazards.h, a bit for each rule.
inline constexpr std::uint32_t kCheckOrder = hazards::kCheckReaches;
inline constexpr std::uint32_t kCheckIndices = kCheckOrder << 1;

struct BlindSpot {
  std::string what;
  std::string reason;
  std::uint32_t hides_from = 0;  // the rules that then pass only in part
  bool hides_buffers = true;     // false for the kinds of memory that older recordings never followed

  bool operator<(const BlindSpot& other) const {
    return what != other.what ? what < other.what : reason < other.reason;
  }
};

// Only what hides from the checks that were asked for. `races` are the dispatch's.
std::vector<BlindSpot> blindSpotsOf(const DispatchView& view, const std::vector<BufferRaces>& races);

}  // namespace rollscope::races
