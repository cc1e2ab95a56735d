// Finds what a draw reads, so that it can be compared with what dispatches write.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hazards/descriptors.h"
#include "capture_format/support/bytes.h"

namespace rollscope::layer {

// What a command buffer has bound for draws.
struct DrawBindings {
  BoundSets sets;
  std::map<std::uint32_t, std::pair<VkBuffer, VkDeviceSize>> vertex_buffers;
};

// Of a graphics pipeline.
class DrawReads {
 public:
  void addStage(const VkGraphicsPipelineCreateInfo& info, const VkPipelineShaderStageCreateInfo& stage, Words code);
  void addLibrary(const DrawReads& library);

  // A vertex buffer counts by its first byte, since the indices decide how much is read.
  std::vector<BoundRange> rangesOf(const DrawBindings& bound, const Descriptors& known) const;

 private:
  std::vector<spirv::BufferUse> uses_;
  std::vector<std::uint32_t> vertex_bindings_;
};

}  // namespace rollscope::layer
