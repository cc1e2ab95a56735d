#include "app/recorder/injected/layer/hazards/image_shape.h"

#include <algorithm>
#include <utility>

namespace rollscope::layer {
namespace {

constexpr std::uint32_t kImageTexelBytes = 4;
constexpr std::uint32_t kMostLevels = 32;

}  // namespace

std::uint32_t texelBytes(VkFormat format) {
  // The last format of each size, in the order of their numbers.
  constexpr std::pair<VkFormat, std::uint32_t> kSizes[] = {{VK_FORMAT_R4G4_UNORM_PACK8, 1},
                                                           {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
                                                           {VK_FORMAT_R8_SRGB, 1},
                                                           {VK_FORMAT_R8G8_SRGB, 2},
                                                           {VK_FORMAT_B8G8R8_SRGB, 3},
                                                           {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
                                                           {VK_FORMAT_R16_SFLOAT, 2},
                                                           {VK_FORMAT_R16G16_SFLOAT, 4},
                                                           {VK_FORMAT_R16G16B16_SFLOAT, 6},
                                                           {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
                                                           {VK_FORMAT_R32_SFLOAT, 4},
                                                           {VK_FORMAT_R32G32_SFLOAT, 8},
                                                           {VK_FORMAT_R32G32B32_SFLOAT, 12},
                                                           {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                                                           {VK_FORMAT_R64_SFLOAT, 8},
                                                           {VK_FORMAT_R64G64_SFLOAT, 16},
                                                           {VK_FORMAT_R64G64B64_SFLOAT, 24},
                                                           {VK_FORMAT_R64G64B64A64_SFLOAT, 32},
                                                           {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4}};
  for (const auto& [last, bytes] : kSizes) {
    if (format <= last) {
      return bytes;
    }
  }
  return 0;
}

// Every format after those of Vulkan 1.0 is taken to have planes.
ImageShape::ImageShape(const VkImageCreateInfo& info)
    : extent_(info.extent), levels_(std::min(info.mipLevels, kMostLevels)), layers_(info.arrayLayers) {
  const bool has_both = info.format >= VK_FORMAT_D16_UNORM_S8_UINT && info.format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
  aspects_ = has_both || info.format > VK_FORMAT_ASTC_12x12_SRGB_BLOCK ? 3 : 1;
}

TexelShape ImageShape::texelsOf(std::uint32_t level) const {
  return {kImageTexelBytes, std::max(extent_.width >> level, 1U), std::max(extent_.height >> level, 1U)};
}

std::uint32_t ImageShape::planesOf(std::uint32_t level) const { return layers_ * std::max(extent_.depth >> level, 1U); }

VkDeviceSize ImageShape::levelStart(std::uint32_t level) const {
  VkDeviceSize bytes = 0;
  for (std::uint32_t before = 0; before < level; ++before) {
    const TexelShape texels = texelsOf(before);
    bytes += VkDeviceSize{texels.bytes} * texels.width * texels.height * planesOf(before);
  }
  return bytes;
}

ImageShape::Part ImageShape::partOf(const VkImageSubresourceRange& part, Fit fit, bool as_slices) const {
  const std::uint32_t level = part.baseMipLevel;
  if (level >= levels_ || (fit == Fit::kAtLeast && aspects_ > 1)) {
    return {0, level >= levels_ ? 0 : sizeBytes(), {}};
  }
  const bool is_second =
      part.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT || part.aspectMask == VK_IMAGE_ASPECT_PLANE_1_BIT;
  const std::uint32_t aspect = part.aspectMask == VK_IMAGE_ASPECT_PLANE_2_BIT ? 2 : (is_second ? 1 : 0);
  const TexelShape texels = texelsOf(level);
  const VkDeviceSize plane_bytes = VkDeviceSize{texels.bytes} * texels.width * texels.height;
  const bool takes_layers = as_slices || extent_.depth == 1;
  const std::uint32_t first = takes_layers ? std::min(part.baseArrayLayer, planesOf(level)) : 0;
  const std::uint32_t count = std::min(takes_layers ? part.layerCount : ~0U, planesOf(level) - first);
  const std::uint32_t levels = std::min(part.levelCount, levels_ - level);
  const VkDeviceSize start = levelStart(level) + first * plane_bytes;
  const bool spans_levels = levels > 1 && (fit == Fit::kAtLeast || count == planesOf(level));
  return {aspect % aspects_ * levelStart(levels_) + start,
          spans_levels ? levelStart(level + levels) - start : count * plane_bytes, texels};
}

}  // namespace rollscope::layer
