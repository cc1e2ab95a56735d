#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// Notes the targets of passes and the resources of barriers, and takes pictures.
namespace rollscope::layer {
namespace {

constexpr std::size_t kMostNotedResources = 8;

template <typename Entry>
void noteInOrder(CommandBuffer& buffer, Action::Kind kind, std::vector<Entry>& list, Entry entry) {
  buffer.transcript()->actions.push_back({.kind = kind, .id = static_cast<std::uint32_t>(list.size())});
  list.push_back(std::move(entry));
}

std::shared_ptr<KnownView> viewAt(const CommandBuffer& buffer, std::uint32_t index) {
  const std::vector<VkImageView>& views = buffer.open_pass.views;
  return index < views.size() ? buffer.device().images.views.find(views[index]) : nullptr;
}

std::span<const PlannedAttachment> currentAttachments(const OpenPass& pass) {
  return pass.plan && pass.subpass < pass.plan->size() ? (*pass.plan)[pass.subpass]
                                                       : std::span<const PlannedAttachment>();
}

void noteTargets(CommandBuffer& buffer) {
  rendering::Pass pass;
  for (const PlannedAttachment& planned : currentAttachments(buffer.open_pass)) {
    if (const auto view = viewAt(buffer, planned.view)) {
      rendering::Image& image = pass.attachments.emplace_back(planned.use).image;
      image = view->image->record;
      image.name = *view->image->name.lock().value;
    }
  }
  noteInOrder(buffer, Action::kTargets, buffer.transcript()->noted.passes, std::move(pass));
}

void beginRenderPass(CommandBuffer& buffer, const VkRenderPassBeginInfo& info) {
  const Images& images = buffer.device().images;
  buffer.open_pass = {images.plans.find(info.renderPass)};
  if (const auto views = images.framebuffers.find(info.framebuffer)) {
    buffer.open_pass.views = *views;
  } else if (const auto* given = findInChain<VkRenderPassAttachmentBeginInfo>(
                 info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO)) {
    buffer.open_pass.views.assign(given->pAttachments, given->pAttachments + given->attachmentCount);
  }
  noteTargets(buffer);
}

void pictureEndedPass(CommandBuffer& buffer) {
  const auto attachments = currentAttachments(buffer.open_pass);
  const auto view =
      buffer.takesPictures() && !attachments.empty() ? viewAt(buffer, attachments[0].result_view) : nullptr;
  if (auto snapshot =
          view ? takeSnapshot(buffer.device(), buffer.handle(), *view, attachments[0].result_layout) : std::nullopt) {
    noteInOrder(buffer, Action::kPicture, buffer.transcript()->snapshots, std::move(*snapshot));
  }
}

// Gathers the parts of one barrier command, of either generation.
class DependencyNote {
 public:
  DependencyNote(CommandBuffer& buffer, VkFlags source_stages = 0, VkFlags destination_stages = 0)
      : buffer_(buffer), noted_{.source_stages = source_stages, .destination_stages = destination_stages} {}

  DependencyNote& add(const VkDependencyInfo& info) {
    return add(info.memoryBarrierCount, info.pMemoryBarriers, info.bufferMemoryBarrierCount, info.pBufferMemoryBarriers,
               info.imageMemoryBarrierCount, info.pImageMemoryBarriers);
  }

  DependencyNote& add(std::uint32_t global_count, const auto* global, std::uint32_t buffer_count, const auto* buffers,
                      std::uint32_t image_count, const auto* images) {
    Device& device = buffer_.device();
    for (const auto& barrier : std::span(global, global_count)) {
      addMasks(barrier);
      noted_.all_memory = true;
    }
    for (const auto& barrier : std::span(buffers, buffer_count)) {
      const auto descriptors = device.descriptors.lock();
      const TrackedBuffer* const known = descriptors->rangeOf(barrier.buffer, 0, VK_WHOLE_SIZE).buffer;
      addResource(barrier, known != nullptr ? rendering::Resource{known->record.name, false, known->size_bytes}
                                            : rendering::Resource{});
    }
    for (const auto& barrier : std::span(images, image_count)) {
      rendering::Resource image{.is_image = true,
                                .old_layout = static_cast<std::uint32_t>(barrier.oldLayout),
                                .new_layout = static_cast<std::uint32_t>(barrier.newLayout)};
      if (const auto known = device.images.images.find(barrier.image)) {
        image.name = *known->name.lock().value;
        image.width = known->extent.width;
        image.height = known->extent.height;
      }
      addResource(barrier, std::move(image));
    }
    return *this;
  }

  void finish() {
    noteInOrder(buffer_, Action::kDependency, buffer_.transcript()->noted.dependencies, std::move(noted_));
  }

 private:
  void addMasks(const auto& barrier) {
    noted_.source_access |= barrier.srcAccessMask;
    noted_.destination_access |= barrier.dstAccessMask;
    if constexpr (requires { barrier.srcStageMask; }) {
      noted_.source_stages |= barrier.srcStageMask;
      noted_.destination_stages |= barrier.dstStageMask;
    }
  }

  void addResource(const auto& barrier, rendering::Resource resource) {
    addMasks(barrier);
    if (noted_.resources.size() < kMostNotedResources) {
      noted_.resources.push_back(std::move(resource));
    } else {
      ++noted_.more_resources;
    }
  }

  CommandBuffer& buffer_;
  rendering::Dependency noted_;
};

void addDependencyHooks(Hooks& hooks) {
  hooks.after([](CommandBuffer& buffer, auto source, auto destination, auto,
                 auto... parts) { DependencyNote(buffer, source, destination).add(parts...).finish(); },
              CALL(vkCmdPipelineBarrier));
  hooks.after([](CommandBuffer& buffer, auto info) { DependencyNote(buffer).add(*info).finish(); },
              CALL(vkCmdPipelineBarrier2, "KHR"));
  hooks.after([](CommandBuffer& buffer, auto, auto, auto source, auto destination,
                 auto... parts) { DependencyNote(buffer, source, destination).add(parts...).finish(); },
              CALL(vkCmdWaitEvents));
  hooks.after(
      [](CommandBuffer& buffer, auto count, auto, auto infos) {
        DependencyNote note(buffer);
        for (const VkDependencyInfo& info : std::span(infos, count)) {
          note.add(info);
        }
        note.finish();
      },
      CALL(vkCmdWaitEvents2, "KHR"));
}

}  // namespace

void addRenderingHooks(Hooks& hooks) {
  addDependencyHooks(hooks);
  hooks.after([](CommandBuffer& buffer, auto info, auto) { beginRenderPass(buffer, *info); },
              CALL(vkCmdBeginRenderPass), CALL(vkCmdBeginRenderPass2, "KHR"));
  hooks.after(
      [](CommandBuffer& buffer, auto info) {
        buffer.open_pass = openPassOf(*info);
        noteTargets(buffer);
      },
      CALL(vkCmdBeginRendering, "KHR"));
  hooks.after(
      [](CommandBuffer& buffer, auto...) {
        ++buffer.open_pass.subpass;
        noteTargets(buffer);
      },
      CALL(vkCmdNextSubpass), CALL(vkCmdNextSubpass2, "KHR"));
  hooks.after([](CommandBuffer& buffer, auto...) { pictureEndedPass(buffer); }, CALL(vkCmdEndRenderPass),
              CALL(vkCmdEndRenderPass2, "KHR"), CALL(vkCmdEndRendering, "KHR"),
              Named<InfoCommand, "vkCmdEndRendering2KHR">(), Named<InfoCommand, "vkCmdEndRendering2EXT">());
}

}  // namespace rollscope::layer
