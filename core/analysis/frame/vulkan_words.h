// What a program told Vulkan of its targets and barriers, as people read it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/hardware/gpu.h"
#include "core/model/frame_parts.h"

namespace rollscope {

// Each of these is empty where the layer told nothing.
std::string imageName(const Target& target);  // the program's own, or "swapchain"
std::string imageNames(std::span<const Target> targets);
std::string_view loadName(const Target& target);   // "clear"
std::string_view storeName(const Target& target);  // "dont_care"

// Something about an image, or its layout, for which RADV does without DCC or HTILE.
struct CompressionObstacle {
  std::string_view words;   // "STORAGE usage"
  std::string_view remedy;  // a sentence; empty if a program can hardly do without it
};
// None if the target is compressed, or if nothing that is known explains why not.
std::vector<CompressionObstacle> compressionObstacles(Family family, const Target& target);
std::string joinObstacles(std::span<const CompressionObstacle> obstacles);

std::string barrierResources(const Barrier& barrier);  // "albedo (COLOR_ATTACHMENT to SHADER_READ_ONLY), all memory"
std::string barrierSource(const Barrier& barrier);     // "COMPUTE_SHADER: SHADER_WRITE"
std::string barrierDestination(const Barrier& barrier);

}  // namespace rollscope
