// What the layer knows of the program's images, and of the render passes and framebuffers that draw to them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/recorder/injected/layer/guarded.h"
#include "app/recorder/injected/layer/handle_map.h"
#include "capture_format/rscap/rendering.h"

namespace rollscope::layer {

struct ImageFacts {
  rendering::Image record;  // without its name
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkExtent2D extent{};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  bool widened = false;   // the layer added to its usage
  bool pictured = false;  // the layer may copy from it
};

struct KnownImage : ImageFacts {
  explicit KnownImage(const ImageFacts& facts) : ImageFacts(facts) {}

  Guarded<std::string> name;  // the program may name it at any time
};

struct KnownView {
  VkImage handle;
  std::shared_ptr<KnownImage> image;
  VkFormat format;
  std::uint32_t mip;
  std::uint32_t layer;
};

// How a pass uses one of a list of views.
struct PlannedAttachment {
  std::uint32_t view;
  rendering::Attachment use;  // without its image
  // The view that has the result once the whole pass has ended, and its layout then: this one, or that into which it is
  // resolved. VK_ATTACHMENT_UNUSED if the result is not stored.
  std::uint32_t result_view;
  VkImageLayout result_layout;
};
using SubpassPlan = std::vector<PlannedAttachment>;
using PassPlan = std::vector<SubpassPlan>;

// A pass that a command buffer has begun.
struct OpenPass {
  std::shared_ptr<const PassPlan> plan;
  std::vector<VkImageView> views;
  std::size_t subpass = 0;
};

PassPlan planOf(const VkRenderPassCreateInfo& info);
PassPlan planOf(const VkRenderPassCreateInfo2& info);
OpenPass openPassOf(const VkRenderingInfo& info);

struct Images {
  HandleMap<VkImage, KnownImage> images;
  HandleMap<VkImageView, KnownView> views;
  HandleMap<VkSwapchainKHR, ImageFacts> swapchains;
  HandleMap<VkFramebuffer, std::vector<VkImageView>> framebuffers;
  HandleMap<VkRenderPass, PassPlan> plans;
  bool separate_depth_layouts = false;  // the device has that feature enabled
};

}  // namespace rollscope::layer
