// Overlaps reading a large file with building its capture.
#pragma once

#include <functional>

#include "core/load/load_sink.h"

namespace rollscope {

// Runs `read` on a thread of its own, a few records ahead, while this thread gives what it adds to `sink`
// in the same order. An exception on either side stops both and is thrown from here.
void readAhead(const std::function<void(LoadSink&)>& read, LoadSink& sink);

}  // namespace rollscope
