#pragma once

#include "core/analysis/kernels/executions.h"

namespace rollscope::races {

// Something in a dispatch that the checks do not cover.
struct BlindSpot {
  std::string what;
  std::string reason;
  // Whether it may hide accesses to buffers from each check, which then cannot pass.
  bool hides_from_barrier_check = false;
  bool hides_from_proof = false;
  // What else it hides, so that a check passes only in part.
  bool hides_images = false;
  bool hides_within_workgroup = false;

  bool operator<(const BlindSpot& other) const {
    return what != other.what ? what < other.what : reason < other.reason;
  }
};

// Without --check-races, only what hides from `missing-barrier`.
std::vector<BlindSpot> blindSpotsOf(const DispatchView& view);

}  // namespace rollscope::races
