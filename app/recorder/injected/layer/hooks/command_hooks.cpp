#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// What a command buffer does: state, draws, dispatches, passes, queries and labels.
namespace rollscope::layer {
namespace {

// Without a size, the GPU reads it from memory.
Action work(const CommandBuffer& buffer, Action::Kind kind,
            std::optional<std::array<std::uint32_t, 3>> size = std::nullopt) {
  return {.kind = kind,
          .flags = static_cast<std::uint8_t>(size ? 0 : rscap::kSizeUnknown),
          .pipeline = buffer.pipelineFor(kind),
          .size = size.value_or(std::array<std::uint32_t, 3>{})};
}

std::uint32_t verticesOf(const VkMultiDrawInfoEXT& draw) { return draw.vertexCount; }
std::uint32_t verticesOf(const VkMultiDrawIndexedInfoEXT& draw) { return draw.indexCount; }

void runIndirectDraws(CommandBuffer& buffer, const auto& next, VkBuffer arguments, VkDeviceSize offset_bytes,
                      VkDeviceSize size_bytes) {
  if (size_bytes != 0) {
    buffer.accesses().addDrawArguments(buffer.device().descriptors->rangeOf(arguments, offset_bytes, size_bytes));
  }
  buffer.runCommand(next, work(buffer, Action::kDraw), true);
}

template <typename Arguments>
struct OnIndirectDraws {
  void operator()(CommandBuffer& buffer, auto next, auto arguments, auto offset, auto count, auto stride) const {
    runIndirectDraws(buffer, next, arguments, offset,
                     count == 0 ? 0 : VkDeviceSize{count - 1} * stride + sizeof(Arguments));
  }
};

void addDrawHooks(Hooks& hooks) {
  hooks.around(OnIndirectDraws<VkDrawIndirectCommand>(), CALL(vkCmdDrawIndirect));
  hooks.around(OnIndirectDraws<VkDrawIndexedIndirectCommand>(), CALL(vkCmdDrawIndexedIndirect));
  // How many arguments these read is up to the GPU, so only their count is followed.
  hooks.around([](CommandBuffer& buffer, auto next, auto, auto, auto count, auto offset,
                  auto...) { runIndirectDraws(buffer, next, count, offset, sizeof(std::uint32_t)); },
               CALL(vkCmdDrawIndirectCount, "KHR", "AMD"), CALL(vkCmdDrawIndexedIndirectCount, "KHR", "AMD"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto vertices, auto instances, auto...) {
        buffer.runCommand(next, work(buffer, Action::kDraw, {{vertices, instances, 0}}), true);
      },
      CALL(vkCmdDraw), CALL(vkCmdDrawIndexed));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto count, auto draws, auto instances, auto, auto stride_bytes, auto...) {
        std::uint32_t vertices = 0;
        for (std::size_t index = 0; index < count; ++index) {
          vertices += verticesOf(
              *reinterpret_cast<decltype(draws)>(reinterpret_cast<const char*>(draws) + index * stride_bytes));
        }
        buffer.runCommand(next, work(buffer, Action::kDraw, {{vertices, instances, 0}}), true);
      },
      CALL(vkCmdDrawMultiEXT), CALL(vkCmdDrawMultiIndexedEXT));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto...) { buffer.runCommand(next, work(buffer, Action::kDraw), true); },
      CALL(vkCmdDrawIndirectByteCountEXT), Named<InfoCommand, "vkCmdDrawIndirect2KHR">(),
      Named<InfoCommand, "vkCmdDrawIndexedIndirect2KHR">(), Named<InfoCommand, "vkCmdDrawIndirectCount2KHR">(),
      Named<InfoCommand, "vkCmdDrawIndexedIndirectCount2KHR">(),
      Named<CommandFunction<std::uint32_t, std::uint32_t, const void*, std::uint32_t, std::uint32_t>,
            "vkCmdDrawIndirectByteCount2EXT">());
  // Vulkan forbids counting input primitives around a mesh draw.
  hooks.around([](CommandBuffer& buffer, auto next, auto...) { buffer.runCommand(next, work(buffer, Action::kDraw)); },
               CALL(vkCmdDrawMeshTasksEXT), CALL(vkCmdDrawMeshTasksIndirectEXT),
               CALL(vkCmdDrawMeshTasksIndirectCountEXT), CALL(vkCmdDrawMeshTasksNV), CALL(vkCmdDrawMeshTasksIndirectNV),
               CALL(vkCmdDrawMeshTasksIndirectCountNV), Named<InfoCommand, "vkCmdDrawMeshTasksIndirect2EXT">(),
               Named<InfoCommand, "vkCmdDrawMeshTasksIndirectCount2EXT">());
}

void logUnchecked(CommandBuffer& buffer, const std::string& reason) {
  if (buffer.device().settings().checks != 0) {
    buffer.accesses().checks().push_back({spirv::DispatchPlan(reason, buffer.device().settings().checks)});
  }
}

spirv::DispatchFacts factsOf(CommandBuffer& buffer, const hazards::Dispatch& dispatch, const Grid& grid) {
  AccessLog& log = buffer.accesses();
  spirv::DispatchFacts facts{log.commands(), dispatch, std::uint64_t{grid.counts[0]} * grid.counts[1] * grid.counts[2]};
  if ((log.kernel().shader.summary.traits & spirv::kUsesDeviceAddresses) != 0) {
    const auto descriptors = buffer.device().descriptors.lock();
    bool has_huge_buffer = false;
    for (const auto& [address, range] : descriptors->addressedBuffers()) {
      facts.addressed.push_back({address, log.record(range)});
      has_huge_buffer |= range.size_bytes >> 32 != 0;
    }
    facts.may_lack_addresses = [has_huge_buffer, known = descriptors.value, count = descriptors->addressCount()] {
      return has_huge_buffer || known->addressCount() != count;
    };
  }
  return facts;
}

// Logs the buffers of a dispatch, and passes it on with the kernel's checks around it if it has any.
[[gnu::noinline]] void passOnDispatch(CommandBuffer& buffer, const auto& next, const Grid& grid,
                                      const VkDescriptorBufferInfo& arguments) {
  Device& device = buffer.device();
  AccessLog& log = buffer.accesses();
  const bool direct = arguments.buffer == VK_NULL_HANDLE;
  if (direct && std::count(grid.counts.begin(), grid.counts.end(), 0U) != 0) {
    log.addBareDispatch("");  // no workgroup runs
    logUnchecked(buffer, "");
    next();
    return;
  }
  const hazards::Dispatch* added = direct ? log.repeatDispatch(device.descriptors.unlocked().updateCount()) : nullptr;
  if (added == nullptr) {
    const auto descriptors = device.descriptors.lock();
    added = &log.addDispatch(
        direct ? BoundRange{} : descriptors->rangeOf(arguments.buffer, arguments.offset, arguments.range),
        descriptors->updateCount());
  }
  if (log.kernel().checks.empty()) {
    logUnchecked(buffer, device.checker() != nullptr ? log.kernel().uncheckedReason() : device.noCheckerReason());
    next();
  } else {
    device.handTo(buffer.handle(), recorder::Owner::kLayer);
    device.checker()->check(buffer.handle(), log, factsOf(buffer, *added, grid), grid, [&] {
      device.handTo(buffer.handle(), recorder::Owner::kProgram);
      next();
      device.handTo(buffer.handle(), recorder::Owner::kLayer);
    });
    device.handTo(buffer.handle(), recorder::Owner::kProgram);
  }
}

[[gnu::flatten]] void runDispatch(CommandBuffer& buffer, const auto& next, const Grid& grid,
                                  const VkDescriptorBufferInfo& arguments = {}) {
  const auto checked = [&] {
    Device& device = buffer.device();
    const bool is_plain =
        device.settings().checks == 0 && grid.counts[0] != 0 && grid.counts[1] != 0 && grid.counts[2] != 0;
    if (is_plain && buffer.accesses().repeatDispatch(device.descriptors.unlocked().updateCount()) != nullptr) {
      next();
    } else {
      passOnDispatch(buffer, next, grid, arguments);
    }
  };
  const auto size = arguments.buffer == VK_NULL_HANDLE ? std::optional(grid.counts) : std::nullopt;
  buffer.runCommand(Next<decltype(checked)>{checked, next.call}, work(buffer, Action::kDispatch, size));
}

// A capture counts these as dispatches, so each needs a step in the access log.
void runUnreadDispatch(CommandBuffer& buffer, const auto& next, const std::string& reason, std::uint32_t pipeline) {
  buffer.accesses().addBareDispatch(reason);
  logUnchecked(buffer, reason);
  buffer.device().timelines->startLog();
  Action action = work(buffer, Action::kDispatch);
  action.pipeline = pipeline;
  buffer.runCommand(next, action);
}

void addDispatchHooks(Hooks& hooks) {
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto... counts) {
        runDispatch(buffer, next, {{}, {counts...}});
      },
      CALL(vkCmdDispatch));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto x, auto y, auto z, auto... counts) {
        runDispatch(buffer, next, {{x, y, z}, {counts...}});
      },
      CALL(vkCmdDispatchBase, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto arguments, auto offset) {
        runDispatch(buffer, next, {}, {arguments, offset, sizeof(VkDispatchIndirectCommand)});
      },
      CALL(vkCmdDispatchIndirect));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto...) {
        runUnreadDispatch(buffer, next, "ray tracing shaders are not read",
                          buffer.addStandIn(buffer.device().ray_tracing, "ray tracing"));
      },
      CALL(vkCmdTraceRaysKHR), CALL(vkCmdTraceRaysIndirectKHR), CALL(vkCmdTraceRaysIndirect2KHR),
      CALL(vkCmdTraceRaysNV));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto) {
        runUnreadDispatch(buffer, next, "commands that take device addresses are not followed",
                          buffer.pipelineFor(Action::kDispatch));
      },
      Named<InfoCommand, "vkCmdDispatchIndirect2KHR">());
  // However many commands the GPU generates, they count as one of unknown size.
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto, auto info) {
        if ((info->stages & (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR)) != 0) {
          runUnreadDispatch(buffer, next, "generated commands are not read", buffer.pipelineFor(Action::kDispatch));
        } else {
          buffer.runCommand(next, work(buffer, Action::kDraw));
        }
      },
      Named<CommandFunction<VkBool32, const StagesInfo*>, "vkCmdExecuteGeneratedCommandsEXT">());
}

void addPassHooks(Hooks& hooks) {
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info, auto) {
        const auto pass = buffer.device().render_passes.find(info->renderPass);
        buffer.beforePass(next.call, {.multiview = pass && pass->multiview});
        if (pass) {
          buffer.accesses().beginPass(pass->dependencies);
        }
        next();
      },
      CALL(vkCmdBeginRenderPass), CALL(vkCmdBeginRenderPass2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        buffer.beforePass(next.call, {.multiview = info->viewMask != 0,
                                      .resumes = (info->flags & VK_RENDERING_RESUMING_BIT) != 0,
                                      .suspends = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0});
        next();
      },
      CALL(vkCmdBeginRendering, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto...) {
        next();
        buffer.afterNextSubpass(next.call);
      },
      CALL(vkCmdNextSubpass), CALL(vkCmdNextSubpass2, "KHR"));
  hooks.after([](CommandBuffer& buffer, auto...) { buffer.afterPass(); }, CALL(vkCmdEndRenderPass),
              CALL(vkCmdEndRenderPass2, "KHR"), CALL(vkCmdEndRendering, "KHR"),
              Named<InfoCommand, "vkCmdEndRendering2KHR">(), Named<InfoCommand, "vkCmdEndRendering2EXT">());
}

template <int kOpened>
struct OnQuery {
  void operator()(CommandBuffer& buffer, auto next, auto... /*arguments*/) const {
    next();
    buffer.noteQuery(next.call, kOpened);
  }
};

}  // namespace

// The calls that can change a Radeon's context state.
void addStateHooks(Hooks& hooks) {
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto...) {
        next();
        buffer.noteStateCall(next.call);
      },
      CALL(vkCmdSetViewport), CALL(vkCmdSetScissor), CALL(vkCmdSetLineWidth), CALL(vkCmdSetDepthBias),
      CALL(vkCmdSetBlendConstants), CALL(vkCmdSetDepthBounds), CALL(vkCmdSetStencilCompareMask),
      CALL(vkCmdSetStencilWriteMask), CALL(vkCmdSetStencilReference), CALL(vkCmdSetCullMode, "EXT"),
      CALL(vkCmdSetFrontFace, "EXT"), CALL(vkCmdSetPrimitiveTopology, "EXT"), CALL(vkCmdSetViewportWithCount, "EXT"),
      CALL(vkCmdSetScissorWithCount, "EXT"), CALL(vkCmdSetDepthTestEnable, "EXT"),
      CALL(vkCmdSetDepthWriteEnable, "EXT"), CALL(vkCmdSetDepthCompareOp, "EXT"),
      CALL(vkCmdSetDepthBoundsTestEnable, "EXT"), CALL(vkCmdSetStencilTestEnable, "EXT"),
      CALL(vkCmdSetStencilOp, "EXT"), CALL(vkCmdSetRasterizerDiscardEnable, "EXT"),
      CALL(vkCmdSetDepthBiasEnable, "EXT"), CALL(vkCmdSetPrimitiveRestartEnable, "EXT"),
      CALL(vkCmdSetPatchControlPointsEXT), CALL(vkCmdSetLogicOpEXT), CALL(vkCmdSetLogicOpEnableEXT),
      CALL(vkCmdSetColorWriteEnableEXT), CALL(vkCmdSetColorWriteMaskEXT), CALL(vkCmdSetColorBlendEnableEXT),
      CALL(vkCmdSetColorBlendEquationEXT), CALL(vkCmdSetAlphaToCoverageEnableEXT), CALL(vkCmdSetAlphaToOneEnableEXT),
      CALL(vkCmdSetConservativeRasterizationModeEXT), CALL(vkCmdSetDepthClampEnableEXT),
      CALL(vkCmdSetDepthClipEnableEXT), CALL(vkCmdSetDepthClipNegativeOneToOneEXT), CALL(vkCmdSetDiscardRectangleEXT),
      CALL(vkCmdSetFragmentShadingRateKHR), CALL(vkCmdSetLineRasterizationModeEXT),
      Named<PFN_vkCmdSetLineStippleEXT, "vkCmdSetLineStipple", "EXT", "KHR">(), CALL(vkCmdSetLineStippleEnableEXT),
      CALL(vkCmdSetPolygonModeEXT), CALL(vkCmdSetProvokingVertexModeEXT), CALL(vkCmdSetRasterizationSamplesEXT),
      CALL(vkCmdSetSampleLocationsEXT), CALL(vkCmdSetSampleLocationsEnableEXT), CALL(vkCmdSetSampleMaskEXT),
      CALL(vkCmdSetTessellationDomainOriginEXT), CALL(vkCmdSetVertexInputEXT),
      Named<InfoCommand, "vkCmdSetDepthBias2EXT">(),
      Named<CommandFunction<VkBuffer, VkDeviceSize, VkDeviceSize, VkIndexType>, "vkCmdBindIndexBuffer2", "KHR">(),
      Named<InfoCommand, "vkCmdBindIndexBuffer3KHR">(),
      Named<CommandFunction<VkImageAspectFlags>, "vkCmdSetAttachmentFeedbackLoopEnableEXT">(),
      Named<CommandFunction<std::uint32_t, const void*>, "vkCmdSetDepthClampRangeEXT">(),
      Named<CommandFunction<VkBool32>, "vkCmdSetDiscardRectangleEnableEXT">(),
      Named<CommandFunction<VkDiscardRectangleModeEXT>, "vkCmdSetDiscardRectangleModeEXT">(),
      Named<InfoCommand, "vkCmdSetRenderingAttachmentLocations", "KHR">(),
      Named<InfoCommand, "vkCmdSetRenderingInputAttachmentIndices", "KHR">(), CALL(vkCmdSetRasterizationStreamEXT),
      CALL(vkCmdSetColorBlendAdvancedEXT), CALL(vkCmdSetExtraPrimitiveOverestimationSizeEXT),
      CALL(vkCmdBindIndexBuffer), CALL(vkCmdBeginTransformFeedbackEXT), CALL(vkCmdEndTransformFeedbackEXT));
}

void addCommandHooks(Hooks& hooks) {
  addDrawHooks(hooks);
  addDispatchHooks(hooks);
  addPassHooks(hooks);
  hooks.around(OnQuery<1>(), CALL(vkCmdBeginQuery), CALL(vkCmdBeginQueryIndexedEXT));
  hooks.around(OnQuery<-1>(), CALL(vkCmdEndQuery), CALL(vkCmdEndQueryIndexedEXT));
  hooks.after(
      [](CommandBuffer& buffer, auto label) {
        buffer.pushLabel(buffer.device().translator().ownsLabel(*label) ? nullptr : label->pLabelName);
      },
      CALL(vkCmdBeginDebugUtilsLabelEXT));
  hooks.after([](CommandBuffer& buffer, auto marker) { buffer.pushLabel(marker->pMarkerName); },
              CALL(vkCmdDebugMarkerBeginEXT));
  hooks.after([](CommandBuffer& buffer, auto label) { buffer.insertLabel(label->pLabelName); },
              CALL(vkCmdInsertDebugUtilsLabelEXT));
  hooks.after([](CommandBuffer& buffer, auto marker) { buffer.insertLabel(marker->pMarkerName); },
              CALL(vkCmdDebugMarkerInsertEXT));
  hooks.after([](CommandBuffer& buffer) { buffer.popLabel(); }, CALL(vkCmdEndDebugUtilsLabelEXT),
              CALL(vkCmdDebugMarkerEndEXT));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto count, auto secondaries) {
        buffer.beforeSecondaries();
        next();
        buffer.afterSecondaries(next.call, {secondaries, count});
      },
      CALL(vkCmdExecuteCommands));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        buffer.beforeBegin(*info);
        const VkResult result = next();
        if (result == VK_SUCCESS) {
          buffer.afterBegin();
        }
        return result;
      },
      CALL(vkBeginCommandBuffer));
  hooks.before([](CommandBuffer& buffer) { buffer.beforeEnd(); }, CALL(vkEndCommandBuffer));
}

}  // namespace rollscope::layer
