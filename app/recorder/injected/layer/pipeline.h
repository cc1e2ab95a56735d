// What the layer knows of the program's shader modules and pipelines.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/recorder/injected/layer/hazards/draw_reads.h"
#include "app/recorder/injected/layer/hazards/kernel.h"
#include "capture_format/rscap/records.h"

namespace rollscope::layer {

class Device;

struct ShaderCode {
  explicit ShaderCode(const VkShaderModuleCreateInfo& info);

  SharedWords words;
  std::uint64_t hash;
  std::atomic<rscap::StringId> name = 0;
};

struct Pipeline {
  std::atomic<rscap::StringId> name = 0;  // the program may name it at any time

  std::shared_ptr<const Kernel> kernel;              // of a compute pipeline
  std::shared_ptr<const rscap::Extension> compiled;  // what the driver says of its code; null if it was not asked
  DrawReads draw_reads;                              // of a graphics pipeline, under --check

  std::string shader_names;  // that a layer of translation gave them, as "VS_1a2b3c4d + FS_5e6f7a8b"

  // Of an empty pipeline from webgpu_labels.cjs: the name of the next one bound, then the labels now open.
  std::vector<rscap::StringId> carried_texts;

  // For the collecting thread: its table entry, which is made on first use and again after a renaming.
  rscap::Pipeline record;
  rscap::PipelineId id = 0;
  std::shared_ptr<const ShaderCode> unstored_code;  // a compute pipeline's, until that first use
};

std::shared_ptr<Pipeline> makeComputePipeline();

// Tells the device of a pipeline that the driver has just made. Its hash is the sum of its shaders', so it is the same
// whether or not it was linked from libraries. Under --check, a compute pipeline's `handle` is replaced.
void adoptPipeline(Device& device, const VkGraphicsPipelineCreateInfo& info, const VkAllocationCallbacks* allocator,
                   VkPipeline handle);
void adoptPipeline(Device& device, const VkComputePipelineCreateInfo& info, const VkAllocationCallbacks* allocator,
                   VkPipeline& handle);

}  // namespace rollscope::layer
