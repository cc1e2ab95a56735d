#pragma once

#include <functional>

#include "capture_format/rscap/records.h"

namespace rollscope {

// Runs `read` on a thread of its own, a few records ahead, while this thread gives what it adds to `sink`
// in the same order. An exception on either side stops both and is thrown from here.
void readAhead(const std::function<void(rscap::RecordSink&)>& read, rscap::RecordSink& sink);

}  // namespace rollscope
