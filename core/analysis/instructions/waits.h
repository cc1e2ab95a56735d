// Which memory instructions each wait waits for.
#pragma once

#include <cstdint>
#include <vector>

#include "core/analysis/instructions/timing.h"

namespace rollscope::isa {

// For each line, in order. It follows the counters along the paths that a few of the kernel's waves took.
std::vector<std::vector<std::uint32_t>> findWaits(const KernelTiming& kernel);

}  // namespace rollscope::isa
