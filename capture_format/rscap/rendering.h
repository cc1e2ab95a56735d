// Passes, barriers and pictures as the layer saw them: the messages of rendering.proto.
#pragma once

#include <cstdint>

#include "capture_format/rscap/rendering.proto.h"

namespace rollscope::rendering {

inline constexpr std::uint32_t kDepthSlot = 8;
inline constexpr std::uint32_t kLongestPictureSide = 256;

}  // namespace rollscope::rendering
