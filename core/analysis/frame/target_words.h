// Targets as people read them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/hardware/gpu.h"
#include "core/model/frame_parts.h"

namespace rollscope {

// By AMD's names: "8_8_8_8 UNORM BGRA", "Z_32_FLOAT S8".
std::string targetFormat(Family family, const Target& target);

// "dcc cmask" or "none"; absent if packets do not tell.
std::optional<std::string> compressionNames(const Target& target);

// "1024x768, 2 colour + depth".
std::string describeTargets(const std::vector<Target>& targets);

}  // namespace rollscope
