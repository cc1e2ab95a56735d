#include "app/recorder/injected/layer/hazards/draw_reads.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "app/recorder/injected/layer/chain.h"
#include "capture_format/spirv/accesses.h"

namespace rollscope::layer {
namespace {

// Otherwise pVertexInputState is ignored, and may point anywhere.
bool hasVertexInput(const VkGraphicsPipelineCreateInfo& info) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  return info.pVertexInputState != nullptr &&
         findInChain<VkBaseInStructure>(info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT) ==
             nullptr &&
         (dynamic == nullptr ||
          std::count(dynamic->pDynamicStates, dynamic->pDynamicStates + dynamic->dynamicStateCount,
                     VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) == 0);
}

}  // namespace

void DrawReads::addStage(const VkGraphicsPipelineCreateInfo& info, const VkPipelineShaderStageCreateInfo& stage,
                         Words code) {
  const bool is_vertex = stage.stage == VK_SHADER_STAGE_VERTEX_BIT;
  if (is_vertex && hasVertexInput(info)) {
    const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
    for (const auto& attribute : std::span(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount)) {
      vertex_bindings_.push_back(attribute.binding);
    }
  }
  if (!is_vertex && stage.stage != VK_SHADER_STAGE_FRAGMENT_BIT) {
    return;
  }
  const auto module = spirv::Module::parse(code);
  const auto model = is_vertex ? spv::ExecutionModel::Vertex : spv::ExecutionModel::Fragment;
  if (const auto accesses = module ? spirv::traceAccesses(*module, stage.pName, model) : fail(module.error())) {
    const std::vector<spirv::BufferUse>& uses = accesses->summary.buffers;
    std::copy_if(uses.begin(), uses.end(), std::back_inserter(uses_), [](const spirv::BufferUse& use) {
      return (use.uses & spirv::kAnyRead) != 0 && !use.chosen_at_run_time;
    });
  }
}

void DrawReads::addLibrary(const DrawReads& library) {
  uses_.insert(uses_.end(), library.uses_.begin(), library.uses_.end());
}

std::vector<BoundRange> DrawReads::rangesOf(const DrawBindings& bound, const Descriptors& known) const {
  std::vector<BoundRange> ranges;
  for (const spirv::BufferUse& use : uses_) {
    if (use.set < bound.sets.size() && bound.sets[use.set].set &&
        !bound.sets[use.set].set->layout->updatesAfterBind()) {
      ranges.push_back(resolve(bound.sets, use));
    }
  }
  for (const std::uint32_t binding : vertex_bindings_) {
    const auto& [buffer, offset_bytes] = lookUp(bound.vertex_buffers, binding);
    ranges.push_back(known.rangeOf(buffer, offset_bytes, 1));
  }
  return ranges;
}

}  // namespace rollscope::layer
