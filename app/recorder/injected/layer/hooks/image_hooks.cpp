#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hooks/hooks.h"

// The lives of images and of what refers to them. For pictures, targets get the usage that a copy needs.
namespace rollscope::layer {
namespace {

constexpr VkImageUsageFlags kCopySource = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

bool chains(const void* chain, VkStructureType type) { return findInChain<VkBaseInStructure>(chain, type) != nullptr; }

rendering::Image imageRecord(const void* chain, VkImageUsageFlags usage, VkSharingMode sharing) {
  const auto* formats =
      findInChain<VkImageFormatListCreateInfo>(chain, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO);
  const auto* external =
      findInChain<VkExternalMemoryImageCreateInfo>(chain, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
  return {.usage = usage,
          .mips = 1,
          .concurrent = sharing == VK_SHARING_MODE_CONCURRENT,
          .lists_formats = formats != nullptr && formats->viewFormatCount > 0,
          .external = external != nullptr && external->handleTypes != 0};
}

// Any other image might refuse the usage, or need more than a plain barrier and copy.
bool isPlainTarget(const VkImageCreateInfo& info) {
  constexpr VkImageCreateFlags kHarmless = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                           VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
  return info.imageType == VK_IMAGE_TYPE_2D && info.samples == VK_SAMPLE_COUNT_1_BIT &&
         (info.flags & ~kHarmless) == 0 &&
         (info.usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)) != 0 &&
         (info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) == 0 && shownTexelBytes(info.format) != 0 &&
         !chains(info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
}

ImageFacts factsOfImage(Device& device, const VkImageCreateInfo& info) {
  const auto* bound =
      findInChain<VkImageSwapchainCreateInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
  if (const auto swapchain = bound != nullptr ? device.images.swapchains.find(bound->swapchain) : nullptr) {
    return *swapchain;
  }
  ImageFacts facts{
      imageRecord(info.pNext, info.usage, info.sharingMode), info.format, {info.extent.width, info.extent.height}};
  facts.record.flags = info.flags;
  facts.record.mips = info.mipLevels;
  facts.record.layers = info.arrayLayers;
  const bool has_usage = (info.usage & kCopySource) != 0;
  facts.pictured = device.settings().pictures && isPlainTarget(info) &&
                   (has_usage || (info.tiling == VK_IMAGE_TILING_OPTIMAL && !facts.record.external));
  facts.widened = facts.pictured && !has_usage;
  return facts;
}

ImageFacts factsOfSwapchain(const Device& device, const VkSwapchainCreateInfoKHR& info) {
  ImageFacts facts{imageRecord(info.pNext, info.imageUsage, info.imageSharingMode), info.imageFormat, info.imageExtent};
  facts.record.flags =
      (info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0 ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0;
  facts.record.layers = info.imageArrayLayers;
  facts.record.in_swapchain = true;
  facts.pictured = device.settings().pictures && shownTexelBytes(info.imageFormat) != 0 &&
                   (info.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) == 0 &&
                   info.presentMode <= VK_PRESENT_MODE_FIFO_RELAXED_KHR &&
                   (device.surfaceUsage(info.surface) & kCopySource) != 0;
  facts.widened = facts.pictured && (info.imageUsage & kCopySource) == 0;
  return facts;
}

// Passes the call on with `changed` in place of the program's `argument`.
template <typename Info>
auto passOnWith(const auto& next, const Info*& argument, const Info& changed) {
  struct Restore {
    const Info*& place;
    const Info* original;
    ~Restore() { place = original; }
  } const restore{argument, std::exchange(argument, &changed)};
  return next();
}

VkImageCreateInfo withUsageOf(const ImageFacts& facts, VkImageCreateInfo info) {
  info.usage |= facts.widened ? kCopySource : 0;
  return info;
}

void addOwnImageHooks(Hooks& hooks) {
  hooks.around(
      [](Device& device, auto next, auto& info, auto, auto image) {
        const ImageFacts facts = factsOfImage(device, *info);
        const VkImageCreateInfo changed = withUsageOf(facts, *info);
        const VkResult result = passOnWith(next, info, changed);
        if (result == VK_SUCCESS) {
          device.images.images.insert(*image, std::make_shared<KnownImage>(facts));
        }
        return result;
      },
      CALL(vkCreateImage));
  hooks.around(
      [](Device& device, auto next, auto& info, auto) {
        const VkImageCreateInfo image = withUsageOf(factsOfImage(device, *info->pCreateInfo), *info->pCreateInfo);
        VkDeviceImageMemoryRequirements changed = *info;
        changed.pCreateInfo = &image;
        passOnWith(next, info, changed);
      },
      CALL(vkGetDeviceImageMemoryRequirements, "KHR"));
  hooks.before([](Device& device, auto image, auto) { device.images.images.take(image); }, CALL(vkDestroyImage));
  hooks.before(
      [](Device& device, auto info) {
        const auto image = info->objectType == VK_OBJECT_TYPE_IMAGE
                               ? device.images.images.find(handleFrom<VkImage>(info->objectHandle))
                               : nullptr;
        if (image) {
          image->name->assign(info->pObjectName != nullptr ? info->pObjectName : "");
        }
      },
      CALL(vkSetDebugUtilsObjectNameEXT));
}

void addSwapchainHooks(Hooks& hooks) {
  hooks.around(
      [](Device& device, auto next, auto& info, auto, auto swapchain) {
        ImageFacts facts = factsOfSwapchain(device, *info);
        VkSwapchainCreateInfoKHR changed = *info;
        changed.imageUsage |= facts.widened ? kCopySource : 0;
        const VkResult result = passOnWith(next, info, changed);
        if (result == VK_SUCCESS) {
          facts.swapchain = *swapchain;
          device.images.swapchains.insert(*swapchain, std::make_shared<ImageFacts>(facts));
        }
        return result;
      },
      CALL(vkCreateSwapchainKHR));
  hooks.around(
      [](Device& device, auto next, auto swapchain, auto count, auto images) {
        const VkResult result = next();
        const auto facts = device.images.swapchains.find(swapchain);
        for (VkImage image : std::span(images, facts && images != nullptr && result >= VK_SUCCESS ? *count : 0)) {
          if (!device.images.images.find(image)) {
            device.images.images.insert(image, std::make_shared<KnownImage>(*facts));
          }
        }
        return result;
      },
      CALL(vkGetSwapchainImagesKHR));
  hooks.before(
      [](Device& device, auto swapchain, auto) {
        if (device.images.swapchains.take(swapchain)) {
          device.images.images.eraseIf([&](const KnownImage& image) { return image.swapchain == swapchain; });
        }
      },
      CALL(vkDestroySwapchainKHR));
}

// A view keeps the usage that the program knows of, since a framebuffer without images must name it exactly.
VkResult createView(Device& device, const auto& next, const VkImageViewCreateInfo*& info, const VkImageView* view) {
  const auto image = device.images.images.find(info->image);
  const VkImageViewUsageCreateInfo usage{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info->pNext,
                                         image ? image->record.usage : 0};
  VkImageViewCreateInfo changed = *info;
  if (image && image->widened && !chains(info->pNext, usage.sType)) {
    changed.pNext = &usage;
  }
  const VkResult result = passOnWith(next, info, changed);
  if (result == VK_SUCCESS && image) {
    const VkImageSubresourceRange& part = changed.subresourceRange;
    device.images.views.insert(*view, std::make_shared<KnownView>(KnownView{changed.image, image, changed.format,
                                                                            part.baseMipLevel, part.baseArrayLayer}));
  }
  return result;
}

}  // namespace

void addImageLifeHooks(Hooks& hooks) {
  addOwnImageHooks(hooks);
  addSwapchainHooks(hooks);
  hooks.around(
      [](Device& device, auto next, auto& info, auto, auto view) { return createView(device, next, info, view); },
      CALL(vkCreateImageView));
  hooks.before([](Device& device, auto view, auto) { device.images.views.take(view); }, CALL(vkDestroyImageView));
  hooks.after(
      [](Device& device, auto info, auto, auto framebuffer) {
        if ((info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) == 0) {
          device.images.framebuffers.insert(
              *framebuffer, std::make_shared<std::vector<VkImageView>>(info->pAttachments,
                                                                       info->pAttachments + info->attachmentCount));
        }
      },
      CALL(vkCreateFramebuffer));
  hooks.before([](Device& device, auto framebuffer, auto) { device.images.framebuffers.take(framebuffer); },
               CALL(vkDestroyFramebuffer));
  hooks.after([](Device& device, auto info, auto,
                 auto pass) { device.images.plans.insert(*pass, std::make_shared<PassPlan>(planOf(*info))); },
              CALL(vkCreateRenderPass), CALL(vkCreateRenderPass2, "KHR"));
  hooks.before([](Device& device, auto pass, auto) { device.images.plans.take(pass); }, CALL(vkDestroyRenderPass));
}

}  // namespace rollscope::layer
