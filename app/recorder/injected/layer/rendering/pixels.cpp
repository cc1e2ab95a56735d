#include "app/recorder/injected/layer/rendering/pixels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace rollscope::layer {
namespace {

enum class Number : std::uint8_t { kUnorm, kSnorm, kUint, kFloat };

struct TexelLayout {
  struct Channel {
    std::uint8_t shift = 0;
    std::uint8_t bits = 0;
  };

  VkFormat format;
  std::uint8_t bytes;
  Number number;
  std::array<Channel, 3> channels;  // red, green and blue
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
};

constexpr TexelLayout evenChannels(VkFormat format, int count, std::uint8_t bits, Number number) {
  TexelLayout layout{format, static_cast<std::uint8_t>(count * bits / 8), number, {}};
  for (int channel = 0; channel < std::min(count, 3); ++channel) {
    layout.channels[channel] = {static_cast<std::uint8_t>(channel * bits), bits};
  }
  return layout;
}

constexpr VkImageAspectFlags kDepthAspect = VK_IMAGE_ASPECT_DEPTH_BIT;
constexpr VkImageAspectFlags kBothAspects = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;

constexpr TexelLayout kTexelLayouts[] = {
    evenChannels(VK_FORMAT_R8_UNORM, 1, 8, Number::kUnorm),
    evenChannels(VK_FORMAT_R8_UINT, 1, 8, Number::kUint),
    evenChannels(VK_FORMAT_R8G8_UNORM, 2, 8, Number::kUnorm),
    evenChannels(VK_FORMAT_R8G8B8A8_UNORM, 4, 8, Number::kUnorm),
    evenChannels(VK_FORMAT_R8G8B8A8_SNORM, 4, 8, Number::kSnorm),
    evenChannels(VK_FORMAT_R8G8B8A8_UINT, 4, 8, Number::kUint),
    evenChannels(VK_FORMAT_R8G8B8A8_SRGB, 4, 8, Number::kUnorm),
    evenChannels(VK_FORMAT_R16_UNORM, 1, 16, Number::kUnorm),
    evenChannels(VK_FORMAT_R16_UINT, 1, 16, Number::kUint),
    evenChannels(VK_FORMAT_R16_SFLOAT, 1, 16, Number::kFloat),
    evenChannels(VK_FORMAT_R16G16_UNORM, 2, 16, Number::kUnorm),
    evenChannels(VK_FORMAT_R16G16_SNORM, 2, 16, Number::kSnorm),
    evenChannels(VK_FORMAT_R16G16_SFLOAT, 2, 16, Number::kFloat),
    evenChannels(VK_FORMAT_R16G16B16A16_UNORM, 4, 16, Number::kUnorm),
    evenChannels(VK_FORMAT_R16G16B16A16_SNORM, 4, 16, Number::kSnorm),
    evenChannels(VK_FORMAT_R16G16B16A16_SFLOAT, 4, 16, Number::kFloat),
    evenChannels(VK_FORMAT_R32_UINT, 1, 32, Number::kUint),
    evenChannels(VK_FORMAT_R32_SFLOAT, 1, 32, Number::kFloat),
    evenChannels(VK_FORMAT_R32G32_UINT, 2, 32, Number::kUint),
    evenChannels(VK_FORMAT_R32G32_SFLOAT, 2, 32, Number::kFloat),
    evenChannels(VK_FORMAT_R32G32B32A32_SFLOAT, 4, 32, Number::kFloat),
    {VK_FORMAT_B8G8R8A8_UNORM, 4, Number::kUnorm, {{{16, 8}, {8, 8}, {0, 8}}}},
    {VK_FORMAT_B8G8R8A8_SRGB, 4, Number::kUnorm, {{{16, 8}, {8, 8}, {0, 8}}}},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, 2, Number::kUnorm, {{{11, 5}, {5, 6}, {0, 5}}}},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 4, Number::kUnorm, {{{0, 10}, {10, 10}, {20, 10}}}},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 4, Number::kUnorm, {{{20, 10}, {10, 10}, {0, 10}}}},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4, Number::kFloat, {{{0, 11}, {11, 11}, {22, 10}}}},
    {VK_FORMAT_D16_UNORM, 2, Number::kUnorm, {{{0, 16}}}, kDepthAspect},
    {VK_FORMAT_D16_UNORM_S8_UINT, 2, Number::kUnorm, {{{0, 16}}}, kBothAspects},
    {VK_FORMAT_X8_D24_UNORM_PACK32, 4, Number::kUnorm, {{{0, 24}}}, kDepthAspect},
    {VK_FORMAT_D24_UNORM_S8_UINT, 4, Number::kUnorm, {{{0, 24}}}, kBothAspects},
    {VK_FORMAT_D32_SFLOAT, 4, Number::kFloat, {{{0, 32}}}, kDepthAspect},
    {VK_FORMAT_D32_SFLOAT_S8_UINT, 4, Number::kFloat, {{{0, 32}}}, kBothAspects},
};

TexelLayout texelLayoutOf(VkFormat format) {
  const auto* const found = std::find_if(std::begin(kTexelLayouts), std::end(kTexelLayouts),
                                         [format](const TexelLayout& layout) { return layout.format == format; });
  return found != std::end(kTexelLayouts) ? *found : TexelLayout{};
}

// Floats of 10, 11 and 16 bits all have five of exponent, and only the last has a sign.
float smallFloat(std::uint32_t raw, int bits) {
  const int mantissa_bits = std::min(bits, 15) - 5;
  const auto exponent = static_cast<int>(raw >> mantissa_bits & 31);
  const std::uint32_t mantissa = (raw & ((1U << mantissa_bits) - 1)) | (exponent > 0 ? 1U << mantissa_bits : 0);
  const float size = std::ldexp(static_cast<float>(mantissa), std::max(exponent, 1) - 15 - mantissa_bits);
  return raw >> 15 != 0 ? -size : size;
}

float channelValue(const TexelLayout& layout, TexelLayout::Channel channel, const std::byte* texel) {
  const std::size_t first_byte = channel.shift / 32 * std::size_t{4};
  std::uint32_t word = 0;
  std::memcpy(&word, texel + first_byte, std::min<std::size_t>(sizeof word, layout.bytes - first_byte));
  const std::uint32_t mask = ~0U >> (32 - channel.bits);
  const std::uint32_t raw = word >> channel.shift % 32 & mask;
  if (layout.number == Number::kFloat) {
    const float value = channel.bits == 32 ? std::bit_cast<float>(raw) : smallFloat(raw, channel.bits);
    return std::isfinite(value) ? value : 0;
  }
  // A signed number is moved up, so that zero is the middle grey.
  const std::uint32_t moved = layout.number == Number::kSnorm ? raw ^ (mask / 2 + 1) : raw;
  return static_cast<float>(moved) / (layout.number == Number::kUint ? 1 : static_cast<float>(mask));
}

// A depth of 0 or 1 is most often the cleared background, beside which all else would look alike.
void stretch(std::vector<float>& values, bool is_depth) {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
  for (const double value : values) {
    if (!is_depth || (value > 0 && value < 1)) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  for (std::size_t index = 0; low < high && index < values.size(); ++index) {
    values[index] = static_cast<float>(std::clamp((values[index] - low) / (high - low), 0.0, 1.0));
  }
}

}  // namespace

std::uint32_t shownTexelBytes(VkFormat format) { return texelLayoutOf(format).bytes; }
VkImageAspectFlags aspectsOf(VkFormat format) { return texelLayoutOf(format).aspects; }

SampledRows::SampledRows(VkFormat view_format, VkExtent2D target_extent) : format(view_format), target(target_extent) {
  const std::uint64_t longest = std::max({target.width, target.height, rendering::kLongestPictureSide});
  const auto shrunk = [longest](std::uint64_t side) {
    return std::max<std::uint32_t>(side * rendering::kLongestPictureSide / longest, 1);
  };
  picture = {shrunk(target.width), shrunk(target.height)};
  count = 2 * picture.height;
  stride_bytes = (target.width * shownTexelBytes(format) + 15) / 16 * 16;
}

// Each pixel is the mean of two by two samples.
rendering::Picture pictureOf(const SampledRows& rows, const std::byte* texels) {
  const TexelLayout layout = texelLayoutOf(rows.format);
  const std::size_t channels = layout.channels[1].bits == 0 ? 1 : 3;
  const std::size_t columns = std::size_t{2} * rows.picture.width;
  std::vector<float> samples;
  samples.reserve(rows.count * columns * channels);
  for (std::size_t row = 0; row < rows.count; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::byte* const texel =
          texels + row * rows.stride_bytes + (2 * column + 1) * rows.target.width / (2 * columns) * layout.bytes;
      for (std::size_t channel = 0; channel < channels; ++channel) {
        samples.push_back(layout.channels[channel].bits != 0 ? channelValue(layout, layout.channels[channel], texel)
                                                             : 0);
      }
    }
  }
  const bool is_depth = layout.aspects != VK_IMAGE_ASPECT_COLOR_BIT;
  const bool is_light = layout.number == Number::kFloat && channels > 1;
  if (is_depth || layout.number == Number::kUint || (layout.number == Number::kFloat && !is_light)) {
    stretch(samples, is_depth);
  }

  rendering::Picture picture{rows.picture.width, rows.picture.height};
  for (std::size_t row = 0; row < rows.count; row += 2) {
    for (std::size_t column = 0; column < columns; column += 2) {
      for (std::size_t channel = 0; channel < 3; ++channel) {
        float mean = 0;
        for (const std::size_t step : {std::size_t{0}, std::size_t{1}, columns, columns + 1}) {
          mean += std::clamp(samples[(row * columns + column + step) * channels + channel % channels], 0.0F, 1.0F) / 4;
        }
        picture.rgb.push_back(static_cast<char>(std::lround(255 * (is_light ? std::pow(mean, 1 / 2.2F) : mean))));
      }
    }
  }
  return picture;
}

}  // namespace rollscope::layer
