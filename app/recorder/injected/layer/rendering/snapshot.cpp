#include "app/recorder/injected/layer/rendering/snapshot.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/device.h"

namespace rollscope::layer {
namespace {

constexpr VkDeviceSize kMostLentBytes = 512 << 20;
// Each is an allocation, of which drivers allow as few as 4,096.
constexpr VkDeviceSize kLeastChargeBytes = 1 << 19;

std::atomic<VkDeviceSize> lent_bytes = 0;

std::shared_ptr<const GpuBuffer> borrowBuffer(Device& device, VkDeviceSize size_bytes) {
  const auto buffer = lent_bytes < kMostLentBytes ? device.resources().host_buffers.take(size_bytes) : nullptr;
  if (!buffer) {
    if (static std::atomic<bool> warned = false; !warned.exchange(true)) {
      recorder::notifyLauncher(recorder::Notice::kWarning, "some passes have no picture, for want of memory");
    }
    return nullptr;
  }
  const VkDeviceSize charge_bytes = std::max(buffer->size_bytes, kLeastChargeBytes);
  lent_bytes += charge_bytes;
  return {buffer.get(), [buffer, charge_bytes](const GpuBuffer*) { lent_bytes -= charge_bytes; }};
}

}  // namespace

std::optional<Snapshot> takeSnapshot(Device& device, VkCommandBuffer commands, const KnownView& view,
                                     VkImageLayout layout) {
  const KnownImage& image = *view.image;
  if (!image.pictured || shownTexelBytes(view.format) != shownTexelBytes(image.format)) {
    return std::nullopt;
  }
  const auto of_mip = [&](std::uint32_t side) { return std::max(side >> view.mip, 1U); };
  const SampledRows rows(view.format, {of_mip(image.extent.width), of_mip(image.extent.height)});
  Snapshot snapshot{rows, borrowBuffer(device, rows.sizeBytes())};
  if (!snapshot.buffer) {
    return std::nullopt;
  }
  const VkImageAspectFlags copied = aspectsOf(image.format) & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT};
  std::vector<VkBufferImageCopy> regions(rows.count);
  for (std::uint32_t row = 0; row < rows.count; ++row) {
    regions[row] = {.bufferOffset = VkDeviceSize{row} * rows.stride_bytes,
                    .imageSubresource = {copied, view.mip, view.layer, 1},
                    .imageOffset = {0, static_cast<std::int32_t>(rows.targetRow(row)), 0},
                    .imageExtent = {rows.target.width, 1, 1}};
  }

  // Where stencil can have a layout of its own, that is unknown here; elsewhere it must move with depth.
  VkImageMemoryBarrier move{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .oldLayout = layout,
      .newLayout = layout == VK_IMAGE_LAYOUT_GENERAL ? layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = view.handle,
      .subresourceRange = {device.images.separate_depth_layouts ? copied : aspectsOf(image.format), view.mip, 1,
                           view.layer, 1}};
  const VkMemoryBarrier everything{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  move.srcAccessMask = everything.srcAccessMask;
  move.dstAccessMask = everything.dstAccessMask;
  const auto separate = [&] {
    device.driver.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                       0, 1, &everything, 0, nullptr, 1, &move);
  };
  separate();
  device.driver.vkCmdCopyImageToBuffer(commands, view.handle, move.newLayout, snapshot.buffer->buffer, rows.count,
                                       regions.data());
  std::swap(move.oldLayout, move.newLayout);
  separate();
  return snapshot;
}

Snapshot saveSnapshot(Device& device, VkCommandBuffer chore, const Snapshot& snapshot) {
  const VkBufferCopy whole{0, 0, snapshot.rows.sizeBytes()};
  Snapshot saved{snapshot.rows, borrowBuffer(device, whole.size)};
  if (saved.buffer) {
    device.driver.vkCmdCopyBuffer(chore, snapshot.buffer->buffer, saved.buffer->buffer, 1, &whole);
  }
  return saved;
}

}  // namespace rollscope::layer
