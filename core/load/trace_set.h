#pragma once

#include <string>

#include "core/load/load.h"

namespace rollscope {

// Gives `sink` several thread traces as one capture, and returns the format's name. A folder stands for
// the .att files in it.
Result<std::string> readTraceSet(Paths paths, native::RecordSink& sink);

}  // namespace rollscope
