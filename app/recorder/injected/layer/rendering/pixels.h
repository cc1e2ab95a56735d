// Turns the texels of a target into a picture for people.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>

#include "capture_format/rscap/rendering.h"

namespace rollscope::layer {

// In a buffer that an image's colour or depth was copied to. 0 for a format that cannot be shown.
std::uint32_t shownTexelBytes(VkFormat format);
// The aspects of a format that can be shown.
VkImageAspectFlags aspectsOf(VkFormat format);

// Some evenly spaced rows of a target, which are all that its picture needs.
struct SampledRows {
  SampledRows(VkFormat view_format, VkExtent2D target_extent);

  // Which of the target's rows that is.
  std::uint32_t targetRow(std::uint32_t row) const {
    return (2 * row + 1) * std::uint64_t{target.height} / (2 * count);
  }
  std::size_t sizeBytes() const { return std::size_t{count} * stride_bytes; }

  VkFormat format;
  VkExtent2D target;
  VkExtent2D picture;
  std::uint32_t count;
  std::uint32_t stride_bytes;
};

// Normalised colour is shown as stored, and floating-point colour as linear light from 0 to 1. Depth, integers and a
// lone floating-point channel are stretched over the range of their values.
rendering::Picture pictureOf(const SampledRows& rows, const std::byte* texels);

}  // namespace rollscope::layer
