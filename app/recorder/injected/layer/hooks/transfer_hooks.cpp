#include <span>
#include <type_traits>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// A command buffer's copies, clears, fills and updates.
namespace rollscope::layer {
namespace {

void logCopies(CommandBuffer& buffer, VkBuffer source, VkBuffer destination, auto copies) {
  const auto descriptors = buffer.device().descriptors.lock();
  for (const auto& copy : copies) {
    buffer.accesses().addTransfer(descriptors->rangeOf(source, copy.srcOffset, copy.size),
                                  descriptors->rangeOf(destination, copy.dstOffset, copy.size));
  }
}

void expectUnloggedWrite(Device& device, VkBuffer destination) {
  if ((device.settings().checks & hazards::kCheckHost) == 0) {
    return;
  }
  const TrackedBuffer* tracked = device.descriptors->rangeOf(destination, 0, 1).buffer;
  if (tracked != nullptr) {
    device.timelines->host.expectDeviceWrites(tracked->record.memory);
  }
}

// An image counts in whole layers. The format decides how much of a buffer goes with them, so only its first byte does.
BoundRange sideOf(const Descriptors& known, VkImage image, const VkImageSubresourceLayers& part) {
  return known.rangeOf(image, {part.aspectMask, part.mipLevel, 1, part.baseArrayLayer, part.layerCount},
                       ImageShape::Fit::kAtMost);
}

template <typename Source, typename Destination>
void logImageCopies(CommandBuffer& buffer, Source source, Destination destination, auto copies) {
  const auto descriptors = buffer.device().descriptors.lock();
  const Descriptors& known = *descriptors.value;
  for (const auto& copy : copies) {
    if constexpr (std::is_same_v<Source, VkBuffer>) {
      buffer.accesses().addTransfer(known.rangeOf(source, copy.bufferOffset, 1),
                                    sideOf(known, destination, copy.imageSubresource));
    } else if constexpr (std::is_same_v<Destination, VkBuffer>) {
      buffer.accesses().addTransfer(sideOf(known, source, copy.imageSubresource),
                                    known.rangeOf(destination, copy.bufferOffset, 1));
    } else {
      buffer.accesses().addTransfer(sideOf(known, source, copy.srcSubresource),
                                    sideOf(known, destination, copy.dstSubresource));
    }
  }
}

void runImageCopy(CommandBuffer& buffer, const auto& next, auto source, auto destination, std::uint32_t count,
                  auto copies) {
  logImageCopies(buffer, source, destination, std::span(copies, count));
  buffer.runTransfer(next);
}

void addImageHooks(Hooks& hooks) {
  hooks.around([](CommandBuffer& buffer, auto next, auto source, auto, auto destination, auto, auto count, auto copies,
                  auto...) { runImageCopy(buffer, next, source, destination, count, copies); },
               CALL(vkCmdCopyImage), CALL(vkCmdBlitImage), CALL(vkCmdResolveImage));
  hooks.around([](CommandBuffer& buffer, auto next, auto source, auto destination, auto, auto count,
                  auto copies) { runImageCopy(buffer, next, source, destination, count, copies); },
               CALL(vkCmdCopyBufferToImage));
  hooks.around([](CommandBuffer& buffer, auto next, auto source, auto, auto destination, auto count,
                  auto copies) { runImageCopy(buffer, next, source, destination, count, copies); },
               CALL(vkCmdCopyImageToBuffer));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        runImageCopy(buffer, next, info->srcImage, info->dstImage, info->regionCount, info->pRegions);
      },
      CALL(vkCmdCopyImage2, "KHR"), CALL(vkCmdBlitImage2, "KHR"), CALL(vkCmdResolveImage2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        runImageCopy(buffer, next, info->srcBuffer, info->dstImage, info->regionCount, info->pRegions);
      },
      CALL(vkCmdCopyBufferToImage2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        runImageCopy(buffer, next, info->srcImage, info->dstBuffer, info->regionCount, info->pRegions);
      },
      CALL(vkCmdCopyImageToBuffer2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto image, auto, auto, auto count, auto parts) {
        for (const VkImageSubresourceRange& part : std::span(parts, count)) {
          buffer.accesses().addTransfer({},
                                        buffer.device().descriptors->rangeOf(image, part, ImageShape::Fit::kAtMost));
        }
        buffer.runTransfer(next);
      },
      CALL(vkCmdClearColorImage), CALL(vkCmdClearDepthStencilImage));
}

}  // namespace

void addTransferHooks(Hooks& hooks) {
  addImageHooks(hooks);
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto source, auto destination, auto count, auto copies) {
        logCopies(buffer, source, destination, std::span(copies, count));
        buffer.runTransfer(next);
      },
      CALL(vkCmdCopyBuffer));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        logCopies(buffer, info->srcBuffer, info->dstBuffer, std::span(info->pRegions, info->regionCount));
        buffer.runTransfer(next);
      },
      CALL(vkCmdCopyBuffer2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto destination, auto offset, auto size, auto) {
        buffer.accesses().addTransfer({}, buffer.device().descriptors->rangeOf(destination, offset, size));
        buffer.runTransfer(next);
      },
      CALL(vkCmdFillBuffer), CALL(vkCmdUpdateBuffer));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto, auto, auto, auto destination, auto...) {
        expectUnloggedWrite(buffer.device(), destination);
        buffer.runTransfer(next);
      },
      CALL(vkCmdCopyQueryPoolResults));
  hooks.before([](CommandBuffer& buffer, auto, auto destination, auto,
                  auto) { expectUnloggedWrite(buffer.device(), destination); },
               CALL(vkCmdWriteBufferMarkerAMD), CALL(vkCmdWriteBufferMarker2AMD));
  hooks.around([](CommandBuffer& buffer, auto next, auto...) { buffer.runTransfer(next); }, CALL(vkCmdClearAttachments),
               CALL(vkCmdBuildAccelerationStructuresKHR), CALL(vkCmdBuildAccelerationStructuresIndirectKHR),
               CALL(vkCmdCopyAccelerationStructureKHR), Named<InfoCommand, "vkCmdCopyMemoryKHR">(),
               Named<InfoCommand, "vkCmdCopyMemoryToImageKHR">(), Named<InfoCommand, "vkCmdCopyImageToMemoryKHR">(),
               Named<InfoCommand, "vkCmdCopyMemoryIndirectKHR">(),
               Named<InfoCommand, "vkCmdCopyMemoryToImageIndirectKHR">(),
               Named<CommandFunction<const void*, VkFlags, VkDeviceSize, const void*>, "vkCmdUpdateMemoryKHR">(),
               Named<CommandFunction<const void*, VkFlags, std::uint32_t>, "vkCmdFillMemoryKHR">());
}

}  // namespace rollscope::layer
