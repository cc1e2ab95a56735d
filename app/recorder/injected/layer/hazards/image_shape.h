// Lays an image's texels out in a row, so that its parts can be treated as ranges of a buffer.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace rollscope::layer {

// Of a view. Zeros where they do not apply.
struct TexelShape {
  std::uint32_t bytes = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

// Zero for a format that no storage texel buffer can have.
std::uint32_t texelBytes(VkFormat format);

// The order is that of hazards.proto.
class ImageShape {
 public:
  // Some layers of several levels lie apart. Either way of making one range of them errs towards no finding.
  enum class Fit : std::uint8_t { kAtMost, kAtLeast };
  struct Part {
    VkDeviceSize offset_bytes;
    VkDeviceSize size_bytes;
    TexelShape texels;  // of its first level
  };

  ImageShape() = default;
  explicit ImageShape(const VkImageCreateInfo& info);

  VkDeviceSize sizeBytes() const { return aspects_ * levelStart(levels_); }
  // With `as_slices`, the layers of the part are a 3D image's slices.
  Part partOf(const VkImageSubresourceRange& part, Fit fit, bool as_slices = false) const;

 private:
  TexelShape texelsOf(std::uint32_t level) const;
  std::uint32_t planesOf(std::uint32_t level) const;
  VkDeviceSize levelStart(std::uint32_t level) const;

  VkExtent3D extent_{};
  std::uint32_t levels_ = 0;
  std::uint32_t layers_ = 0;
  std::uint32_t aspects_ = 1;
};

}  // namespace rollscope::layer
