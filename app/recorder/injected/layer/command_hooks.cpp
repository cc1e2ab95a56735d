#include <algorithm>

#include "app/recorder/injected/layer/command_buffer.h"
#include "app/recorder/injected/layer/hooks.h"

// A hook that serves several Vulkan functions is a template over the function's number and its place in
// the table; the arguments that it does not look at are deduced.
namespace rollscope::layer {
namespace {

using rscap::CommandKind;

template <auto kNext, typename... Arguments>
void runCommand(CommandBuffer& buffer, const Step& step, bool countable, Arguments... arguments) {
  buffer.beforeCommand(step, countable);
  (buffer.device().next.*kNext)(arguments...);
  buffer.afterCommand();
}

// Without a size, the GPU reads it from memory.
Step workStep(const CommandBuffer& buffer, CommandKind kind, Call call,
              std::optional<std::array<std::uint32_t, 3>> size = std::nullopt) {
  return {.command = kind,
          .call = call,
          .flags = static_cast<std::uint8_t>(size ? 0 : rscap::kSizeUnknown),
          .pipeline = buffer.boundPipeline(kind == CommandKind::kDraw ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                                      : VK_PIPELINE_BIND_POINT_COMPUTE),
          .size = size.value_or(std::array<std::uint32_t, 3>{})};
}

template <Call kCall, auto kNext, typename... Rest>
void onDirectDraw(VkCommandBuffer handle, std::uint32_t vertices, std::uint32_t instances, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDraw, kCall, {{vertices, instances, 0}}), true, handle,
                    vertices, instances, rest...);
}

std::uint32_t verticesOf(const VkMultiDrawInfoEXT& draw) { return draw.vertexCount; }
std::uint32_t verticesOf(const VkMultiDrawIndexedInfoEXT& draw) { return draw.indexCount; }

template <Call kCall, auto kNext, typename Draw, typename... Rest>
void onMultiDraw(VkCommandBuffer handle, std::uint32_t count, const Draw* draws, std::uint32_t instances,
                 std::uint32_t first_instance, std::uint32_t stride_bytes, Rest... rest) {
  std::uint32_t vertices = 0;
  for (std::size_t index = 0; index < count; ++index) {
    vertices += verticesOf(*reinterpret_cast<const Draw*>(reinterpret_cast<const char*>(draws) + index * stride_bytes));
  }
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDraw, kCall, {{vertices, instances, 0}}), true, handle,
                    count, draws, instances, first_instance, stride_bytes, rest...);
}

template <Call kCall, auto kNext, typename... Rest>
void onIndirectDraw(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDraw, kCall), true, handle, rest...);
}

// Vulkan forbids counting input primitives around a mesh draw.
template <Call kCall, auto kNext, typename... Rest>
void onMeshDraw(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDraw, kCall), false, handle, rest...);
}

// The grid is the last three arguments, with or without a base before it.
template <Call kCall, auto kNext, typename... Numbers>
void onDirectDispatch(VkCommandBuffer handle, Numbers... numbers) {
  const std::array all{numbers...};
  std::array<std::uint32_t, 3> grid{};
  std::copy(all.end() - grid.size(), all.end(), grid.begin());
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDispatch, kCall, grid), false, handle, numbers...);
}

template <Call kCall, auto kNext, typename... Rest>
void onIndirectDispatch(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  runCommand<kNext>(buffer, workStep(buffer, CommandKind::kDispatch, kCall), false, handle, rest...);
}

template <Call kCall, auto kNext, typename... Rest>
void onTraceRays(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  Step step = workStep(buffer, CommandKind::kDispatch, kCall);
  step.pipeline = buffer.addStandIn(buffer.device().ray_tracing, "ray tracing");
  runCommand<kNext>(buffer, step, false, handle, rest...);
}

template <Call kCall, auto kNext, typename... Rest>
void onBarrier(VkCommandBuffer handle, Rest... rest) {
  runCommand<kNext>(CommandBuffer::of(handle), {.command = CommandKind::kBarrier, .call = kCall}, false, handle,
                    rest...);
}

template <Call kCall, auto kNext, typename... Rest>
void onTransfer(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  buffer.beforeTransfer(kCall);
  (buffer.device().next.*kNext)(handle, rest...);
  buffer.afterWork();
}

// Passes the call on, and gives the command buffer for what has to follow it.
template <auto kNext, typename... Rest>
CommandBuffer& passOn(VkCommandBuffer handle, Rest... rest) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  if (const auto next = buffer.device().next.*kNext) {  // the loader offers labels that a driver may lack
    next(handle, rest...);
  }
  return buffer;
}

template <Call kCall, auto kNext, typename... Rest>
void onStateCall(VkCommandBuffer handle, Rest... rest) {
  passOn<kNext>(handle, rest...).noteStateCall(kCall);
}

template <Call kCall, auto kNext, typename Contents>
void onBeginRenderPass(VkCommandBuffer handle, const VkRenderPassBeginInfo* info, Contents contents) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  buffer.beforePass(kCall, {.multiview = buffer.device().multiview_passes.find(info->renderPass) != nullptr});
  passOn<kNext>(handle, info, contents);
}

template <Call kCall, auto kNext>
void onBeginRendering(VkCommandBuffer handle, const VkRenderingInfo* info) {
  CommandBuffer::of(handle).beforePass(kCall, {.multiview = info->viewMask != 0,
                                               .resumes = (info->flags & VK_RENDERING_RESUMING_BIT) != 0,
                                               .suspends = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0});
  passOn<kNext>(handle, info);
}

template <Call kCall, auto kNext, typename... Rest>
void onNextSubpass(VkCommandBuffer handle, Rest... rest) {
  passOn<kNext>(handle, rest...).afterNextSubpass(kCall);
}

template <Call, auto kNext, typename... Rest>
void onEndPass(VkCommandBuffer handle, Rest... rest) {
  passOn<kNext>(handle, rest...).afterPass();
}

template <Call kCall, auto kNext, typename... Rest>
void onBeginQuery(VkCommandBuffer handle, Rest... rest) {
  passOn<kNext>(handle, rest...).noteQuery(kCall, 1);
}

template <Call kCall, auto kNext, typename... Rest>
void onEndQuery(VkCommandBuffer handle, Rest... rest) {
  passOn<kNext>(handle, rest...).noteQuery(kCall, -1);
}

template <Call, auto kNext>
void onEndLabel(VkCommandBuffer handle) {
  passOn<kNext>(handle).popLabel();
}

void onBeginLabel(VkCommandBuffer handle, const VkDebugUtilsLabelEXT* label) {
  passOn<&Functions::vkCmdBeginDebugUtilsLabelEXT>(handle, label).pushLabel(label->pLabelName);
}

void onBeginMarker(VkCommandBuffer handle, const VkDebugMarkerMarkerInfoEXT* marker) {
  passOn<&Functions::vkCmdDebugMarkerBeginEXT>(handle, marker).pushLabel(marker->pMarkerName);
}

void onBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline) {
  passOn<&Functions::vkCmdBindPipeline>(handle, point, pipeline).bindPipeline(point, pipeline);
}

void onBindShaders(VkCommandBuffer handle, std::uint32_t count, const VkShaderStageFlagBits* stages,
                   const void* shaders) {
  passOn<&Functions::vkCmdBindShadersEXT>(handle, count, stages, shaders).bindShaders({stages, count});
}

void onExecuteCommands(VkCommandBuffer handle, std::uint32_t count, const VkCommandBuffer* secondaries) {
  CommandBuffer::of(handle).beforeSecondaries();
  passOn<&Functions::vkCmdExecuteCommands>(handle, count, secondaries).afterSecondaries({secondaries, count});
}

VkResult onBeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  const VkResult result = buffer.device().next.vkBeginCommandBuffer(handle, info);
  buffer.afterBegin(*info);
  return result;
}

VkResult onEndCommandBuffer(VkCommandBuffer handle) {
  CommandBuffer& buffer = CommandBuffer::of(handle);
  buffer.beforeEnd();
  return buffer.device().next.vkEndCommandBuffer(handle);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): `hook` names a template.
#define SHARED_HOOK(name, hook) ROLLSCOPE_HOOK(name, hook<Call::name, &Functions::name>),
#define DIRECT_DRAW(name) SHARED_HOOK(name, onDirectDraw)
#define MULTI_DRAW(name) SHARED_HOOK(name, onMultiDraw)
#define INDIRECT_DRAW(name) SHARED_HOOK(name, onIndirectDraw)
#define MESH_DRAW(name) SHARED_HOOK(name, onMeshDraw)
#define DIRECT_DISPATCH(name) SHARED_HOOK(name, onDirectDispatch)
#define TRACE_RAYS(name) SHARED_HOOK(name, onTraceRays)
#define BARRIER(name) SHARED_HOOK(name, onBarrier)
#define TRANSFER(name) SHARED_HOOK(name, onTransfer)
#define BEGIN_PASS(name) SHARED_HOOK(name, onBeginRenderPass)
#define BEGIN_RENDERING(name) SHARED_HOOK(name, onBeginRendering)
#define NEXT_SUBPASS(name) SHARED_HOOK(name, onNextSubpass)
#define END_PASS(name) SHARED_HOOK(name, onEndPass)
#define BEGIN_QUERY(name) SHARED_HOOK(name, onBeginQuery)
#define END_QUERY(name) SHARED_HOOK(name, onEndQuery)
#define END_LABEL(name) SHARED_HOOK(name, onEndLabel)
#define STATE_CALL(name) SHARED_HOOK(name, onStateCall)

std::span<const Intercept> commandHooks() {
  // clang-format off
  static const Intercept kHooks[] = {
      ROLLSCOPE_DIRECT_DRAW_CALLS(DIRECT_DRAW)
      ROLLSCOPE_MULTI_DRAW_CALLS(MULTI_DRAW)
      ROLLSCOPE_INDIRECT_DRAW_CALLS(INDIRECT_DRAW)
      ROLLSCOPE_MESH_DRAW_CALLS(MESH_DRAW)
      ROLLSCOPE_DIRECT_DISPATCH_CALLS(DIRECT_DISPATCH)
      SHARED_HOOK(vkCmdDispatchIndirect, onIndirectDispatch)
      ROLLSCOPE_RAY_CALLS(TRACE_RAYS)
      ROLLSCOPE_BARRIER_CALLS(BARRIER)
      ROLLSCOPE_TRANSFER_CALLS(TRANSFER)
      ROLLSCOPE_BEGIN_PASS_CALLS(BEGIN_PASS)
      ROLLSCOPE_BEGIN_RENDERING_CALLS(BEGIN_RENDERING)
      ROLLSCOPE_NEXT_SUBPASS_CALLS(NEXT_SUBPASS)
      ROLLSCOPE_END_PASS_CALLS(END_PASS)
      ROLLSCOPE_BEGIN_QUERY_CALLS(BEGIN_QUERY)
      ROLLSCOPE_END_QUERY_CALLS(END_QUERY)
      ROLLSCOPE_END_LABEL_CALLS(END_LABEL)
      ROLLSCOPE_HOOK(vkCmdBeginDebugUtilsLabelEXT, onBeginLabel),
      ROLLSCOPE_HOOK(vkCmdDebugMarkerBeginEXT, onBeginMarker),
      ROLLSCOPE_HOOK(vkCmdBindPipeline, onBindPipeline),
      ROLLSCOPE_HOOK(vkCmdBindShadersEXT, onBindShaders),
      ROLLSCOPE_HOOK(vkCmdExecuteCommands, onExecuteCommands),
      ROLLSCOPE_HOOK(vkBeginCommandBuffer, onBeginCommandBuffer),
      ROLLSCOPE_HOOK(vkEndCommandBuffer, onEndCommandBuffer)};
  // clang-format on
  return kHooks;
}

std::span<const Intercept> stateHooks() {
  static const Intercept kHooks[] = {ROLLSCOPE_STATE_CALLS(STATE_CALL)};
  return kHooks;
}

}  // namespace rollscope::layer
