#pragma once

#include <functional>
#include <string_view>

#include "core/model/thread_trace.h"

namespace rollscope::trace {

// A header, then a row per wave, given to `write` in pieces. What the trace does not tell is left empty.
void writeWavesCsv(const ThreadTrace& trace, const std::function<void(std::string_view)>& write);

}  // namespace rollscope::trace
