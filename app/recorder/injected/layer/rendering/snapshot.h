// Copies what a pass drew to the host, for `record --pictures`.
#pragma once

#include <memory>
#include <optional>

#include "app/recorder/injected/layer/gpu_buffers.h"
#include "app/recorder/injected/layer/rendering/images.h"
#include "app/recorder/injected/layer/rendering/pixels.h"

namespace rollscope::layer {

class Device;

struct Snapshot {
  SampledRows rows;
  std::shared_ptr<const GpuBuffer> buffer;  // null if there was no room
};

// Records the copy of a view, outside any pass, and leaves its image in the layout in which it was. Nothing if the view
// cannot be shown, or too many copies are on their way.
std::optional<Snapshot> takeSnapshot(Device& device, VkCommandBuffer commands, const KnownView& view,
                                     VkImageLayout layout);

// Records a copy of a snapshot, which the next run of its command buffer will overwrite.
Snapshot saveSnapshot(Device& device, VkCommandBuffer chore, const Snapshot& snapshot);

}  // namespace rollscope::layer
