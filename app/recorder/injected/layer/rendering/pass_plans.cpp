// Reads the attachments of render passes and dynamic renderings into one form.
#include <span>
#include <utility>

#include "app/recorder/injected/layer/rendering/images.h"

namespace rollscope::layer {
namespace {

bool isStencilOnly(VkFormat format) { return format == VK_FORMAT_S8_UINT; }

// A render pass's own operations apply where it first and last uses an attachment.
void passOnBetweenSubpasses(PassPlan& plan, std::uint32_t views) {
  std::vector<PlannedAttachment*> last_use(views);
  for (SubpassPlan& subpass : plan) {
    for (PlannedAttachment& planned : subpass) {
      if (PlannedAttachment* const earlier = std::exchange(last_use[planned.view], &planned)) {
        earlier->use.store = VK_ATTACHMENT_STORE_OP_STORE;
        planned.use.load = VK_ATTACHMENT_LOAD_OP_LOAD;
      }
    }
  }
}

template <typename Info>
PassPlan planRenderPass(const Info& info) {
  PassPlan plan;
  const auto add = [&](std::uint32_t slot, const auto& reference, std::uint32_t resolved) {
    if (reference.attachment >= info.attachmentCount) {
      return;
    }
    const auto& own = info.pAttachments[reference.attachment];
    const std::uint32_t result = resolved < info.attachmentCount ? resolved : reference.attachment;
    const bool stencil = isStencilOnly(own.format);
    plan.back().push_back(
        {reference.attachment,
         {{},
          slot,
          static_cast<std::uint32_t>(stencil ? own.stencilLoadOp : own.loadOp),
          static_cast<std::uint32_t>(stencil ? own.stencilStoreOp : own.storeOp),
          static_cast<std::uint32_t>(reference.layout)},
         info.pAttachments[result].storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE ? VK_ATTACHMENT_UNUSED : result,
         info.pAttachments[result].finalLayout});
  };
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    plan.emplace_back();
    for (std::uint32_t slot = 0; slot < subpass.colorAttachmentCount; ++slot) {
      add(slot, subpass.pColorAttachments[slot],
          subpass.pResolveAttachments != nullptr ? subpass.pResolveAttachments[slot].attachment : VK_ATTACHMENT_UNUSED);
    }
    if (subpass.pDepthStencilAttachment != nullptr) {
      add(rendering::kDepthSlot, *subpass.pDepthStencilAttachment, VK_ATTACHMENT_UNUSED);
    }
  }
  passOnBetweenSubpasses(plan, info.attachmentCount);
  return plan;
}

}  // namespace

PassPlan planOf(const VkRenderPassCreateInfo& info) { return planRenderPass(info); }
PassPlan planOf(const VkRenderPassCreateInfo2& info) { return planRenderPass(info); }

OpenPass openPassOf(const VkRenderingInfo& info) {
  const bool resumes = (info.flags & VK_RENDERING_RESUMING_BIT) != 0;
  const bool suspends = (info.flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  OpenPass pass;
  SubpassPlan subpass;
  const auto add_view = [&](VkImageView view) {
    pass.views.push_back(view);
    return static_cast<std::uint32_t>(pass.views.size() - 1);
  };
  const auto add = [&](std::uint32_t slot, const VkRenderingAttachmentInfo* given, bool may_be_pictured) {
    if (given == nullptr || given->imageView == VK_NULL_HANDLE) {
      return false;
    }
    const std::uint32_t view = add_view(given->imageView);
    PlannedAttachment planned{view,
                              {{},
                               slot,
                               static_cast<std::uint32_t>(resumes ? VK_ATTACHMENT_LOAD_OP_LOAD : given->loadOp),
                               static_cast<std::uint32_t>(suspends ? VK_ATTACHMENT_STORE_OP_STORE : given->storeOp),
                               static_cast<std::uint32_t>(given->imageLayout)},
                              VK_ATTACHMENT_UNUSED,
                              given->imageLayout};
    if (may_be_pictured && given->resolveMode != VK_RESOLVE_MODE_NONE) {
      planned.result_view = add_view(given->resolveImageView);
      planned.result_layout = given->resolveImageLayout;
    } else if (may_be_pictured && given->storeOp != VK_ATTACHMENT_STORE_OP_DONT_CARE) {
      planned.result_view = view;
    }
    subpass.push_back(planned);
    return true;
  };
  // Nothing may come between a suspended pass and its resumption.
  for (std::uint32_t slot = 0; slot < info.colorAttachmentCount; ++slot) {
    add(slot, &info.pColorAttachments[slot], !suspends);
  }
  if (!add(rendering::kDepthSlot, info.pDepthAttachment, !suspends)) {
    add(rendering::kDepthSlot, info.pStencilAttachment, false);
  }
  pass.plan = std::make_shared<const PassPlan>(1, subpass);
  return pass;
}

}  // namespace rollscope::layer
