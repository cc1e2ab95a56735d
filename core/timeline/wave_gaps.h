// Finds where a trace's work is, and folds the long gaps between.
#pragma once

#include "core/model/capture.h"
#include "core/timeline/time_map.h"

namespace rollscope::trace {

// An axis from the first work to the last. With `fold`, a gap with no wave and no event shrinks if it lasts over 100 µs
// and dwarfs the work on both sides: the GPU was then waiting for the program, and the trace says no more of it.
timeline::TimeMap mapWork(const Capture& capture, bool fold);

}  // namespace rollscope::trace
