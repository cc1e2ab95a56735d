#include "app/recorder/layer/pipeline.h"

#include <algorithm>
#include <cstring>

#include "app/recorder/layer/device.h"
#include "capture_format/native/chunk.h"

namespace rollscope::layer {
namespace {

// Null if the stage names its code only by an identifier.
std::shared_ptr<ShaderCode> codeOf(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  const auto* inline_code =
      findInChain<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  return stage.module == VK_NULL_HANDLE && inline_code != nullptr ? std::make_shared<ShaderCode>(*inline_code)
                                                                  : device.shaders.find(stage.module);
}

// In a library without shader stages, pStages is ignored and may point anywhere.
bool hasStages(const VkGraphicsPipelineCreateInfo& info) {
  constexpr VkFlags kShaderParts = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                   VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  const auto* parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  return info.pStages != nullptr && (parts == nullptr || (parts->flags & kShaderParts) != 0);
}

}  // namespace

ShaderCode::ShaderCode(const VkShaderModuleCreateInfo& info)
    : words(info.pCode, info.pCode + info.codeSize / sizeof(std::uint32_t)),
      hash(native::payloadChecksum(asBytes(Words(words)))) {}

std::shared_ptr<Pipeline> describePipeline(const Device& device, const VkGraphicsPipelineCreateInfo& info) {
  auto pipeline = std::make_shared<Pipeline>();
  for (const auto& stage : std::span(info.pStages, hasStages(info) ? info.stageCount : 0)) {
    const auto code = codeOf(device, stage);
    pipeline->record.hash += code ? code->hash : 0;
  }
  if (const auto* linked =
          findInChain<VkPipelineLibraryCreateInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)) {
    for (VkPipeline handle : std::span(linked->pLibraries, linked->libraryCount)) {
      const auto library = device.pipelines.find(handle);
      pipeline->record.hash += library ? library->record.hash : 0;
    }
  }
  return pipeline;
}

std::shared_ptr<Pipeline> describePipeline(const Device& device, const VkComputePipelineCreateInfo& info) {
  auto pipeline = std::make_shared<Pipeline>();
  native::Pipeline& record = pipeline->record;
  record.compute = true;
  const auto code = codeOf(device, info.stage);
  if (!code) {
    return pipeline;
  }
  record.hash = code->hash;
  return pipeline;
}

}  // namespace rollscope::layer
