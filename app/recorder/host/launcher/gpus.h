// The `gpus` command.
#pragma once

#include <string>

#include "capture_format/support/result.h"

namespace rollscope::recorder {

// The table that `rollscope gpus` prints: each virtual Radeon, and whether the installed Mesa supports it.
Result<std::string> describeVirtualGpus();

}  // namespace rollscope::recorder
