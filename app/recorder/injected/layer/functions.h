#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

#include "app/recorder/injected/layer/newer_vulkan.h"

// The device functions that the layer intercepts or calls, grouped by what it does with them.
// clang-format off

// Those that can change a Radeon's context state.
#define ROLLSCOPE_STATE_CALLS(X) \
  X(vkCmdSetViewport) X(vkCmdSetScissor) X(vkCmdSetLineWidth) X(vkCmdSetDepthBias) X(vkCmdSetBlendConstants) \
  X(vkCmdSetDepthBounds) X(vkCmdSetStencilCompareMask) X(vkCmdSetStencilWriteMask) X(vkCmdSetStencilReference) \
  X(vkCmdSetCullMode) X(vkCmdSetCullModeEXT) X(vkCmdSetFrontFace) X(vkCmdSetFrontFaceEXT) \
  X(vkCmdSetPrimitiveTopology) X(vkCmdSetPrimitiveTopologyEXT) X(vkCmdSetViewportWithCount) \
  X(vkCmdSetViewportWithCountEXT) X(vkCmdSetScissorWithCount) X(vkCmdSetScissorWithCountEXT) \
  X(vkCmdSetDepthTestEnable) X(vkCmdSetDepthTestEnableEXT) X(vkCmdSetDepthWriteEnable) \
  X(vkCmdSetDepthWriteEnableEXT) X(vkCmdSetDepthCompareOp) X(vkCmdSetDepthCompareOpEXT) \
  X(vkCmdSetDepthBoundsTestEnable) X(vkCmdSetDepthBoundsTestEnableEXT) X(vkCmdSetStencilTestEnable) \
  X(vkCmdSetStencilTestEnableEXT) X(vkCmdSetStencilOp) X(vkCmdSetStencilOpEXT) X(vkCmdSetRasterizerDiscardEnable) \
  X(vkCmdSetRasterizerDiscardEnableEXT) X(vkCmdSetDepthBiasEnable) X(vkCmdSetDepthBiasEnableEXT) \
  X(vkCmdSetPrimitiveRestartEnable) X(vkCmdSetPrimitiveRestartEnableEXT) X(vkCmdSetPatchControlPointsEXT) \
  X(vkCmdSetLogicOpEXT) X(vkCmdSetLogicOpEnableEXT) X(vkCmdSetColorWriteEnableEXT) X(vkCmdSetColorWriteMaskEXT) \
  X(vkCmdSetColorBlendEnableEXT) X(vkCmdSetColorBlendEquationEXT) X(vkCmdSetAlphaToCoverageEnableEXT) \
  X(vkCmdSetAlphaToOneEnableEXT) X(vkCmdSetConservativeRasterizationModeEXT) X(vkCmdSetDepthClampEnableEXT) \
  X(vkCmdSetDepthClipEnableEXT) X(vkCmdSetDepthClipNegativeOneToOneEXT) X(vkCmdSetDiscardRectangleEXT) \
  X(vkCmdSetFragmentShadingRateKHR) X(vkCmdSetLineRasterizationModeEXT) X(vkCmdSetLineStippleEXT) \
  X(vkCmdSetLineStippleEnableEXT) X(vkCmdSetPolygonModeEXT) X(vkCmdSetProvokingVertexModeEXT) \
  X(vkCmdSetRasterizationSamplesEXT) X(vkCmdSetSampleLocationsEXT) X(vkCmdSetSampleLocationsEnableEXT) \
  X(vkCmdSetSampleMaskEXT) X(vkCmdSetTessellationDomainOriginEXT) X(vkCmdSetVertexInputEXT) \
  X(vkCmdSetDepthBias2EXT) X(vkCmdSetLineStipple) X(vkCmdSetLineStippleKHR) X(vkCmdBindIndexBuffer2) \
  X(vkCmdBindIndexBuffer2KHR) X(vkCmdBindIndexBuffer) X(vkCmdBeginTransformFeedbackEXT) X(vkCmdEndTransformFeedbackEXT)

#define ROLLSCOPE_TRANSFER_CALLS(X) \
  X(vkCmdCopyBuffer) X(vkCmdCopyBuffer2) X(vkCmdCopyBuffer2KHR) X(vkCmdCopyImage) X(vkCmdCopyImage2) \
  X(vkCmdCopyImage2KHR) X(vkCmdCopyBufferToImage) X(vkCmdCopyBufferToImage2) X(vkCmdCopyBufferToImage2KHR) \
  X(vkCmdCopyImageToBuffer) X(vkCmdCopyImageToBuffer2) X(vkCmdCopyImageToBuffer2KHR) X(vkCmdBlitImage) \
  X(vkCmdBlitImage2) X(vkCmdBlitImage2KHR) X(vkCmdResolveImage) X(vkCmdResolveImage2) X(vkCmdResolveImage2KHR) \
  X(vkCmdFillBuffer) X(vkCmdUpdateBuffer) X(vkCmdClearColorImage) X(vkCmdClearDepthStencilImage) \
  X(vkCmdClearAttachments) X(vkCmdCopyQueryPoolResults) X(vkCmdBuildAccelerationStructuresKHR) \
  X(vkCmdBuildAccelerationStructuresIndirectKHR) X(vkCmdCopyAccelerationStructureKHR)

#define ROLLSCOPE_DIRECT_DRAW_CALLS(X) X(vkCmdDraw) X(vkCmdDrawIndexed)
#define ROLLSCOPE_MULTI_DRAW_CALLS(X) X(vkCmdDrawMultiEXT) X(vkCmdDrawMultiIndexedEXT)
#define ROLLSCOPE_INDIRECT_DRAW_CALLS(X) \
  X(vkCmdDrawIndirect) X(vkCmdDrawIndexedIndirect) X(vkCmdDrawIndirectCount) X(vkCmdDrawIndirectCountKHR) \
  X(vkCmdDrawIndirectCountAMD) X(vkCmdDrawIndexedIndirectCount) X(vkCmdDrawIndexedIndirectCountKHR) \
  X(vkCmdDrawIndexedIndirectCountAMD) X(vkCmdDrawIndirectByteCountEXT)
#define ROLLSCOPE_MESH_DRAW_CALLS(X) \
  X(vkCmdDrawMeshTasksEXT) X(vkCmdDrawMeshTasksIndirectEXT) X(vkCmdDrawMeshTasksIndirectCountEXT) \
  X(vkCmdDrawMeshTasksNV) X(vkCmdDrawMeshTasksIndirectNV) X(vkCmdDrawMeshTasksIndirectCountNV)

#define ROLLSCOPE_DIRECT_DISPATCH_CALLS(X) X(vkCmdDispatch) X(vkCmdDispatchBase) X(vkCmdDispatchBaseKHR)
#define ROLLSCOPE_RAY_CALLS(X) X(vkCmdTraceRaysKHR) X(vkCmdTraceRaysIndirectKHR) X(vkCmdTraceRaysIndirect2KHR)

#define ROLLSCOPE_BARRIER_CALLS(X) \
  X(vkCmdPipelineBarrier) X(vkCmdPipelineBarrier2) X(vkCmdPipelineBarrier2KHR) X(vkCmdWaitEvents) \
  X(vkCmdWaitEvents2) X(vkCmdWaitEvents2KHR)

#define ROLLSCOPE_BEGIN_PASS_CALLS(X) X(vkCmdBeginRenderPass) X(vkCmdBeginRenderPass2) X(vkCmdBeginRenderPass2KHR)
#define ROLLSCOPE_BEGIN_RENDERING_CALLS(X) X(vkCmdBeginRendering) X(vkCmdBeginRenderingKHR)
#define ROLLSCOPE_NEXT_SUBPASS_CALLS(X) X(vkCmdNextSubpass) X(vkCmdNextSubpass2) X(vkCmdNextSubpass2KHR)
#define ROLLSCOPE_END_PASS_CALLS(X) \
  X(vkCmdEndRenderPass) X(vkCmdEndRenderPass2) X(vkCmdEndRenderPass2KHR) X(vkCmdEndRendering) \
  X(vkCmdEndRenderingKHR) X(vkCmdEndRendering2KHR) X(vkCmdEndRendering2EXT)

#define ROLLSCOPE_BEGIN_QUERY_CALLS(X) X(vkCmdBeginQuery) X(vkCmdBeginQueryIndexedEXT)
#define ROLLSCOPE_END_QUERY_CALLS(X) X(vkCmdEndQuery) X(vkCmdEndQueryIndexedEXT)
#define ROLLSCOPE_END_LABEL_CALLS(X) X(vkCmdEndDebugUtilsLabelEXT) X(vkCmdDebugMarkerEndEXT)

#define ROLLSCOPE_OTHER_CALLS(X) \
  X(vkCmdBindPipeline) X(vkCmdDispatchIndirect) X(vkCmdExecuteCommands) X(vkCmdBeginDebugUtilsLabelEXT) \
  X(vkCmdDebugMarkerBeginEXT) X(vkCmdWriteTimestamp) X(vkCmdResetQueryPool) X(vkCmdWriteBufferMarkerAMD) \
  X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkAllocateCommandBuffers) X(vkFreeCommandBuffers) \
  X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkCreateShaderModule) X(vkDestroyShaderModule) \
  X(vkCreateGraphicsPipelines) X(vkCreateComputePipelines) X(vkDestroyPipeline) X(vkCreateRenderPass) \
  X(vkCreateRenderPass2) X(vkCreateRenderPass2KHR) X(vkDestroyRenderPass) X(vkSetDebugUtilsObjectNameEXT) \
  X(vkGetDeviceQueue) X(vkGetDeviceQueue2) X(vkQueueSubmit) X(vkQueueSubmit2) X(vkQueueSubmit2KHR) \
  X(vkQueuePresentKHR) X(vkQueueBeginDebugUtilsLabelEXT) X(vkQueueEndDebugUtilsLabelEXT) X(vkDestroyDevice) \
  X(vkDeviceWaitIdle) X(vkCreateQueryPool) X(vkDestroyQueryPool) X(vkCreateFence) X(vkDestroyFence) \
  X(vkResetFences) X(vkGetFenceStatus) X(vkWaitForFences) X(vkCreateBuffer) X(vkDestroyBuffer) \
  X(vkGetBufferMemoryRequirements) X(vkAllocateMemory) X(vkFreeMemory) X(vkBindBufferMemory) X(vkMapMemory) \
  X(vkGetCalibratedTimestampsEXT) X(vkGetQueryPoolResults) X(vkResetQueryPoolEXT) X(vkCmdBindShadersEXT)

#define ROLLSCOPE_CALLS(X) \
  ROLLSCOPE_STATE_CALLS(X) ROLLSCOPE_TRANSFER_CALLS(X) ROLLSCOPE_DIRECT_DRAW_CALLS(X) ROLLSCOPE_MULTI_DRAW_CALLS(X) \
  ROLLSCOPE_INDIRECT_DRAW_CALLS(X) ROLLSCOPE_MESH_DRAW_CALLS(X) ROLLSCOPE_DIRECT_DISPATCH_CALLS(X) \
  ROLLSCOPE_RAY_CALLS(X) ROLLSCOPE_BARRIER_CALLS(X) ROLLSCOPE_BEGIN_PASS_CALLS(X) ROLLSCOPE_BEGIN_RENDERING_CALLS(X) \
  ROLLSCOPE_NEXT_SUBPASS_CALLS(X) ROLLSCOPE_END_PASS_CALLS(X) ROLLSCOPE_BEGIN_QUERY_CALLS(X) \
  ROLLSCOPE_END_QUERY_CALLS(X) ROLLSCOPE_END_LABEL_CALLS(X) ROLLSCOPE_OTHER_CALLS(X)
// clang-format on

namespace rollscope::layer {

#define ROLLSCOPE_ENUMERATOR(name) name,
enum class Call : std::uint8_t { ROLLSCOPE_CALLS(ROLLSCOPE_ENUMERATOR) kCount };
#undef ROLLSCOPE_ENUMERATOR

inline constexpr auto kCallCount = static_cast<std::size_t>(Call::kCount);

// Each is null if the device lacks it.
struct Functions {
#define ROLLSCOPE_MEMBER(name) PFN_##name name = nullptr;
  ROLLSCOPE_CALLS(ROLLSCOPE_MEMBER)
#undef ROLLSCOPE_MEMBER

  template <typename Resolve>
  void load(Resolve resolve) {
#define ROLLSCOPE_LOAD(name) name = reinterpret_cast<PFN_##name>(resolve(#name));
    ROLLSCOPE_CALLS(ROLLSCOPE_LOAD)
#undef ROLLSCOPE_LOAD
  }
};

inline std::string_view callName(Call call) {
#define ROLLSCOPE_NAME(name) #name,
  static constexpr std::string_view kNames[] = {ROLLSCOPE_CALLS(ROLLSCOPE_NAME)};
#undef ROLLSCOPE_NAME
  return kNames[static_cast<std::size_t>(call)];
}

}  // namespace rollscope::layer
