#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "capture_format/rscap/records.h"

namespace rollscope::layer {

class Device;

struct ShaderCode {
  explicit ShaderCode(const VkShaderModuleCreateInfo& info);

  std::vector<std::uint32_t> words;
  std::uint64_t hash;
};

struct Pipeline {
  std::atomic<rscap::StringId> name = 0;  // the program may name it at any time

  // Of an empty pipeline from webgpu_labels.cjs: the name of the next one bound, then the labels now open.
  std::vector<rscap::StringId> carried_texts;

  // For the collecting thread: its table entry, which is made on first use and again after a renaming.
  rscap::Pipeline record;
  rscap::PipelineId id = 0;
};

std::shared_ptr<Pipeline> makeComputePipeline();

// A pipeline's hash is the sum of its shaders', so it is the same whether or not it was linked from libraries.
std::shared_ptr<Pipeline> describePipeline(const Device& device, const VkGraphicsPipelineCreateInfo& info);
std::shared_ptr<Pipeline> describePipeline(const Device& device, const VkComputePipelineCreateInfo& info);

}  // namespace rollscope::layer
