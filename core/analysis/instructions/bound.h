// Says what a kernel's time hangs on.
#pragma once

#include "core/analysis/instructions/timing.h"

namespace rollscope::isa {

// The kernel's `times` and `waits_for` must be filled.
Bound findBound(const KernelTiming& kernel);

}  // namespace rollscope::isa
