// Shares blame among the states of the API.
#pragma once

#include <algorithm>
#include <array>

#include "core/hardware/api_calls.h"
#include "core/hardware/api_state.h"

namespace rollscope {

// How much of something each API state is to blame for.
struct StateWeights {
  std::array<double, 64> weights{};

  void share(StateMask states, double amount) {
    const double each = amount / std::max(std::popcount(states), 1);
    forEachState(states, [&](StateId state) { weights[state] += each; });
  }

  // The heaviest few, leaving out any with under a tenth of the first's weight.
  StateMask heaviest(std::size_t at_most = 3) const {
    std::array<double, 64> left = weights;
    const double floor = *std::max_element(left.begin(), left.end()) / 10;
    StateMask found = 0;
    for (std::size_t taken = 0; taken < at_most; ++taken) {
      double* const best = std::max_element(left.begin(), left.end());
      if (*best > 0 && *best >= floor) {
        found |= StateMask{1} << (best - left.begin());
      }
      *best = 0;
    }
    return found;
  }

  // Enough to name the main calls, since one call of a translated API sets several states. There, none is picked from
  // among equals.
  StateMask heaviestIn(Api api) const {
    if (!isTranslated(api)) {
      return heaviest();
    }
    StateMask found = 0;
    forEachState(heaviest(6), [&](StateId state) {
      for (std::size_t other = 0; other < weights.size(); ++other) {
        found |= weights[other] == weights[state] ? StateMask{1} << other : 0;
      }
    });
    return found;
  }
};

}  // namespace rollscope
