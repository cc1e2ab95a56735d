#include "core/analysis/frame/vulkan_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace rollscope {
namespace {

using NumberNames = std::span<const std::pair<std::uint32_t, std::string_view>>;

// These two are by the number of the bit.
constexpr std::pair<std::uint32_t, std::string_view> kStageBits[] = {{0, "TOP_OF_PIPE"},
                                                                     {1, "DRAW_INDIRECT"},
                                                                     {2, "VERTEX_INPUT"},
                                                                     {3, "VERTEX_SHADER"},
                                                                     {4, "TESSELLATION_CONTROL_SHADER"},
                                                                     {5, "TESSELLATION_EVALUATION_SHADER"},
                                                                     {6, "GEOMETRY_SHADER"},
                                                                     {7, "FRAGMENT_SHADER"},
                                                                     {8, "EARLY_FRAGMENT_TESTS"},
                                                                     {9, "LATE_FRAGMENT_TESTS"},
                                                                     {10, "COLOR_ATTACHMENT_OUTPUT"},
                                                                     {11, "COMPUTE_SHADER"},
                                                                     {12, "TRANSFER"},
                                                                     {13, "BOTTOM_OF_PIPE"},
                                                                     {14, "HOST"},
                                                                     {15, "ALL_GRAPHICS"},
                                                                     {16, "ALL_COMMANDS"},
                                                                     {32, "COPY"},
                                                                     {33, "RESOLVE"},
                                                                     {34, "BLIT"},
                                                                     {35, "CLEAR"},
                                                                     {36, "INDEX_INPUT"},
                                                                     {37, "VERTEX_ATTRIBUTE_INPUT"},
                                                                     {38, "PRE_RASTERIZATION_SHADERS"}};
constexpr std::pair<std::uint32_t, std::string_view> kAccessBits[] = {{0, "INDIRECT_COMMAND_READ"},
                                                                      {1, "INDEX_READ"},
                                                                      {2, "VERTEX_ATTRIBUTE_READ"},
                                                                      {3, "UNIFORM_READ"},
                                                                      {4, "INPUT_ATTACHMENT_READ"},
                                                                      {5, "SHADER_READ"},
                                                                      {6, "SHADER_WRITE"},
                                                                      {7, "COLOR_ATTACHMENT_READ"},
                                                                      {8, "COLOR_ATTACHMENT_WRITE"},
                                                                      {9, "DEPTH_STENCIL_ATTACHMENT_READ"},
                                                                      {10, "DEPTH_STENCIL_ATTACHMENT_WRITE"},
                                                                      {11, "TRANSFER_READ"},
                                                                      {12, "TRANSFER_WRITE"},
                                                                      {13, "HOST_READ"},
                                                                      {14, "HOST_WRITE"},
                                                                      {15, "MEMORY_READ"},
                                                                      {16, "MEMORY_WRITE"},
                                                                      {32, "SHADER_SAMPLED_READ"},
                                                                      {33, "SHADER_STORAGE_READ"},
                                                                      {34, "SHADER_STORAGE_WRITE"}};

constexpr std::uint32_t kGeneralLayout = 1;
constexpr std::pair<std::uint32_t, std::string_view> kLayouts[] = {{0, "UNDEFINED"},
                                                                   {kGeneralLayout, "GENERAL"},
                                                                   {2, "COLOR_ATTACHMENT"},
                                                                   {3, "DEPTH_STENCIL_ATTACHMENT"},
                                                                   {4, "DEPTH_STENCIL_READ_ONLY"},
                                                                   {5, "SHADER_READ_ONLY"},
                                                                   {6, "TRANSFER_SRC"},
                                                                   {7, "TRANSFER_DST"},
                                                                   {8, "PREINITIALIZED"},
                                                                   {1000001002, "PRESENT_SRC"},
                                                                   {1000241000, "DEPTH_ATTACHMENT"},
                                                                   {1000241001, "DEPTH_READ_ONLY"},
                                                                   {1000314000, "READ_ONLY"},
                                                                   {1000314001, "ATTACHMENT"},
                                                                   {1000339000, "ATTACHMENT_FEEDBACK_LOOP"}};

constexpr std::uint32_t kSampledUsage = 4;
constexpr std::uint32_t kStorageUsage = 8;
constexpr std::uint32_t kMutableFormatFlag = 8;
constexpr std::uint8_t kOneWordFormat = 4;  // COLOR_32, which has atomics

std::string nameOfNumber(NumberNames names, std::uint32_t number, std::string_view unknown) {
  const auto found = std::find_if(names.begin(), names.end(), [&](const auto& entry) { return entry.first == number; });
  return found != names.end() ? std::string(found->second) : fmt::format("{} {}", unknown, number);
}

std::string namesOfBits(NumberNames names, std::uint64_t mask) {
  std::vector<std::string> set;
  for (std::uint32_t bit = 0; bit < 64; ++bit) {
    if ((mask >> bit & 1) != 0) {
      set.push_back(nameOfNumber(names, bit, "bit"));
    }
  }
  return fmt::to_string(fmt::join(set, " | "));
}

std::string describeSide(const Barrier& barrier, std::uint64_t rendering::Dependency::*stages,
                         std::uint64_t rendering::Dependency::*access) {
  if (!barrier.dependencies) {
    return {};
  }
  rendering::Dependency all;
  for (const rendering::Dependency& dependency : *barrier.dependencies) {
    all.*stages |= dependency.*stages;
    all.*access |= dependency.*access;
  }
  return (all.*stages != 0 ? namesOfBits(kStageBits, all.*stages) : "NONE") + (all.*access != 0 ? ": " : "") +
         namesOfBits(kAccessBits, all.*access);
}

std::string describeResource(const rendering::Resource& resource) {
  std::string text = resource.name;
  if (text.empty() && resource.is_image) {
    text = resource.width > 0 ? fmt::format("an image of {}x{}", resource.width, resource.height) : "an image";
  } else if (text.empty()) {
    text = resource.size_bytes > 0 ? fmt::format("a buffer of {} bytes", resource.size_bytes) : "a buffer";
  }
  if (resource.old_layout != resource.new_layout) {
    text += fmt::format(" ({} to {})", nameOfNumber(kLayouts, resource.old_layout, "layout"),
                        nameOfNumber(kLayouts, resource.new_layout, "layout"));
  }
  return text;
}

}  // namespace

std::string imageName(const Target& target) {
  if (!target.image) {
    return {};
  }
  return target.image->name.empty() && target.image->in_swapchain ? "swapchain" : target.image->name;
}

std::string imageNames(std::span<const Target> targets) {
  std::string text;
  for (const Target& target : targets) {
    const std::string name = imageName(target);
    text.append(text.empty() || name.empty() ? "" : ", ").append(name);
  }
  return text;
}

std::string_view loadName(const Target& target) {
  constexpr std::string_view kNames[] = {"load", "clear", "dont_care", "none"};
  return target.first_use ? kNames[std::min(target.first_use->load, 3U)] : "";
}

std::string_view storeName(const Target& target) {
  constexpr std::string_view kNames[] = {"store", "dont_care", "none"};
  return target.last_use ? kNames[std::min(target.last_use->store, 2U)] : "";
}

std::vector<CompressionObstacle> compressionObstacles(Family family, const Target& target) {
  const std::uint8_t wanted = target.isDepth() ? kHtile | kHiZ : kDcc;
  if (!target.compression || (*target.compression & wanted) != 0) {
    return {};
  }
  if (target.linear) {
    return {{"linear"}};
  }
  if (!target.image || family >= Family::kGfx12) {
    return {};
  }
  const rendering::Image& image = *target.image;
  // The driver decides by the whole image, which is larger than a mip of it.
  if (!target.isDepth() && target.samples == 1 &&
      target.pixels() << 2 * std::min<int>(target.mip, 15) <= kSmallTargetPixels) {
    return {{"small"}};
  }
  std::vector<CompressionObstacle> found;
  const auto add_if = [&](bool holds, std::string_view words, std::string_view remedy = {}) {
    if (holds) {
      found.push_back({words, remedy});
    }
  };
  const bool is_old = family < Family::kGfx10;
  const bool is_general = target.first_use && target.first_use->layout == kGeneralLayout;
  constexpr std::string_view kLeaveGeneral = "Draw in an attachment layout, not in GENERAL.";
  add_if(image.mips > 1 && image.layers > 1, "mips and layers");
  add_if(image.external, "shared memory");
  if (target.isDepth()) {
    add_if(is_old && image.mips > 1 && image.layers == 1, "mips");
    add_if(is_general && (image.usage & kSampledUsage) == 0, "the GENERAL layout", kLeaveGeneral);
    return found;
  }
  const bool is_gfx11 = family >= Family::kGfx11;
  const bool is_storage = (image.usage & kStorageUsage) != 0;
  add_if((family == Family::kGfx9 || is_gfx11) && image.mips > 1 && image.layers == 1, "mips");
  add_if(family == Family::kGfx9 && image.mips == 1 && image.layers > 1, "layers");
  add_if((is_old || is_gfx11) && target.samples > 1, "multisampling");
  add_if(is_storage && is_old, "STORAGE usage", "On this GPU, leave STORAGE usage to images that shaders store to.");
  add_if(is_storage && !is_old && target.format == kOneWordFormat, "STORAGE usage with a format that has atomics",
         "Leave STORAGE usage to images that shaders store to, or choose a format without atomics.");
  add_if(is_old && image.concurrent, "concurrent sharing",
         "On this GPU, share the image exclusively and transfer its ownership.");
  add_if(is_old && is_general, "the GENERAL layout", kLeaveGeneral);
  add_if((image.flags & kMutableFormatFlag) != 0 && !image.lists_formats, "MUTABLE_FORMAT without a list of formats",
         "List the formats of its views in a VkImageFormatListCreateInfo, or drop MUTABLE_FORMAT.");
  return found;
}

std::string joinObstacles(std::span<const CompressionObstacle> obstacles) {
  std::string text;
  for (const CompressionObstacle& obstacle : obstacles) {
    text.append(text.empty() ? "" : "; ").append(obstacle.words);
  }
  return text;
}

std::string barrierResources(const Barrier& barrier) {
  constexpr std::size_t kMostListed = 6;
  if (!barrier.dependencies) {
    return {};
  }
  std::vector<std::string> listed;
  bool has_more = barrier.dependencies->size() < barrier.calls;
  const auto add = [&](std::string text) {
    if (std::find(listed.begin(), listed.end(), text) == listed.end()) {
      listed.push_back(std::move(text));
    }
  };
  for (const rendering::Dependency& dependency : *barrier.dependencies) {
    for (std::size_t index = 0; index < dependency.resources.size() && listed.size() <= kMostListed; ++index) {
      add(describeResource(dependency.resources[index]));
    }
    if (dependency.all_memory) {
      add("all memory");
    }
    has_more |= dependency.more_resources > 0 || listed.size() > kMostListed;
  }
  listed.resize(std::min(listed.size(), kMostListed));
  return listed.empty() ? "no memory" : fmt::format("{}{}", fmt::join(listed, ", "), has_more ? " and others" : "");
}

std::string barrierSource(const Barrier& barrier) {
  return describeSide(barrier, &rendering::Dependency::source_stages, &rendering::Dependency::source_access);
}

std::string barrierDestination(const Barrier& barrier) {
  return describeSide(barrier, &rendering::Dependency::destination_stages, &rendering::Dependency::destination_access);
}

}  // namespace rollscope
