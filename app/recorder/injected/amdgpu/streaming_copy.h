// Copies from write-combined memory, where drivers keep their command buffers.
#pragma once

#include <cstdint>
#include <vector>

#include "capture_format/support/bytes.h"

namespace rollscope::recorder {

// Such memory is not cached, so each plain load crosses the bus. A streaming load fetches a whole line at once.
void appendFromGpuMemory(Words from, std::vector<std::uint32_t>& words);

}  // namespace rollscope::recorder
