#include "capture_format/sqtt/markers/names.h"

#include <array>

namespace rollscope::markers {
namespace {

constexpr auto kEventNames = std::to_array<std::string_view>({
    "vkCmdDraw",
    "vkCmdDrawIndexed",
    "vkCmdDrawIndirect",
    "vkCmdDrawIndexedIndirect",
    "vkCmdDrawIndirectCountAMD",
    "vkCmdDrawIndexedIndirectCountAMD",
    "vkCmdDispatch",
    "vkCmdDispatchIndirect",
    "vkCmdCopyBuffer",
    "vkCmdCopyImage",
    "vkCmdBlitImage",
    "vkCmdCopyBufferToImage",
    "vkCmdCopyImageToBuffer",
    "vkCmdUpdateBuffer",
    "vkCmdFillBuffer",
    "vkCmdClearColorImage",
    "vkCmdClearDepthStencilImage",
    "vkCmdClearAttachments",
    "vkCmdResolveImage",
    "vkCmdWaitEvents",
    "vkCmdPipelineBarrier",
    "vkCmdResetQueryPool",
    "vkCmdCopyQueryPoolResults",
    "Render pass colour clear",
    "Render pass depth clear",
    "Render pass resolve",
    "",  // 26: work that the driver does not name
    "vkCmdDrawIndirectCountKHR",
    "vkCmdDrawIndexedIndirectCountKHR",
    "",  // 29
    "vkCmdTraceRaysKHR",
    "vkCmdTraceRaysIndirectKHR",
    "vkCmdBuildAccelerationStructuresKHR",
    "vkCmdBuildAccelerationStructuresIndirectKHR",
    "vkCmdCopyAccelerationStructureKHR",
    "vkCmdCopyAccelerationStructureToMemoryKHR",
    "vkCmdCopyMemoryToAccelerationStructureKHR",
    "",
    "",
    "",
    "",  // 37 to 40
    "vkCmdDrawMeshTasksEXT",
    "vkCmdDrawMeshTasksIndirectCountEXT",
    "vkCmdDrawMeshTasksIndirectEXT",
    "vkCmdDrawIndirectCount",
    "vkCmdDrawIndexedIndirectCount",
    "Overlay",
});

constexpr auto kBindCalls = std::to_array<std::string_view>(
    {"vkCmdBindPipeline", "vkCmdBindDescriptorSets", "vkCmdBindIndexBuffer", "vkCmdBindVertexBuffers"});

// Calls between the binds and these are the event types 0 to 20, in order.
constexpr std::uint32_t kFirstLaterCall = 25;
constexpr auto kLaterCalls = std::to_array<std::string_view>({
    "vkCmdBeginQuery",
    "vkCmdEndQuery",
    "vkCmdResetQueryPool",
    "vkCmdWriteTimestamp",
    "vkCmdCopyQueryPoolResults",
    "vkCmdPushConstants",
    "vkCmdBeginRenderPass",
    "vkCmdNextSubpass",
    "vkCmdEndRenderPass",
    "vkCmdExecuteCommands",
    "vkCmdSetViewport",
    "vkCmdSetScissor",
    "vkCmdSetLineWidth",
    "vkCmdSetDepthBias",
    "vkCmdSetBlendConstants",
    "vkCmdSetDepthBounds",
    "vkCmdSetStencilCompareMask",
    "vkCmdSetStencilWriteMask",
    "vkCmdSetStencilReference",
    "vkCmdDrawIndirectCount",
    "vkCmdDrawIndexedIndirectCount",
    "",  // 46
    "vkCmdDrawMeshTasksEXT",
    "vkCmdDrawMeshTasksIndirectCountEXT",
    "vkCmdDrawMeshTasksIndirectEXT",
    "vkCmdDrawIndirectCountKHR",
    "vkCmdDrawIndexedIndirectCountKHR",
});

constexpr std::uint32_t kPushConstants = 30;
constexpr std::uint32_t kExecuteCommands = 34;
constexpr std::uint32_t kSetStencilReference = 43;

// Set in a ray tracing event's type when its shaders were compiled apart.
constexpr std::uint32_t kSeparatelyCompiled = 1U << 23;

}  // namespace

std::string_view eventName(std::uint32_t type) {
  type &= ~kSeparatelyCompiled;
  return type < kEventNames.size() ? kEventNames[type] : "";
}

std::string_view apiCallName(std::uint32_t call) {
  if (call < kBindCalls.size()) {
    return kBindCalls[call];
  }
  if (call < kFirstLaterCall) {
    return kEventNames[call - kBindCalls.size()];
  }
  return call - kFirstLaterCall < kLaterCalls.size() ? kLaterCalls[call - kFirstLaterCall] : "";
}

std::string_view barrierName(std::uint32_t reason) {
  switch (reason) {
    case 1:
      return "vkCmdPipelineBarrier";
    case 2:
      return "Render pass barrier";
    case 3:
      return "vkCmdWaitEvents";
    case 0xFFFFFFFF:
      return "";
    default:
      return reason >> 31 != 0 ? "Driver barrier" : "";
  }
}

bool setsState(std::uint32_t call) {
  return call < kBindCalls.size() ||
         (call >= kPushConstants && call <= kSetStencilReference && call != kExecuteCommands);
}

}  // namespace rollscope::markers
