#include <span>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// What a command buffer binds: pipelines, shader objects and descriptors.
namespace rollscope::layer {
namespace {

// The second generation of calls names stages in place of a bind point.
bool isCompute(VkPipelineBindPoint point) { return point == VK_PIPELINE_BIND_POINT_COMPUTE; }
bool isCompute(VkShaderStageFlags stages) { return (stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0; }

bool isGraphics(VkPipelineBindPoint point) { return point == VK_PIPELINE_BIND_POINT_GRAPHICS; }
bool isGraphics(VkShaderStageFlags stages) { return (stages & VK_SHADER_STAGE_ALL_GRAPHICS) != 0; }

// Draws' bindings are followed only under --check, since there are so many.
void forEachBindPoint(CommandBuffer& buffer, auto point, const auto& visit) {
  if (isCompute(point)) {
    visit(buffer.accesses().sets());
  }
  if (isGraphics(point) && buffer.device().checker() != nullptr) {
    visit(buffer.accesses().drawBindings().sets);
  }
}

[[gnu::noinline]] const KnownSet& rememberSet(CommandBuffer& buffer, VkDescriptorSet handle) {
  return buffer.accesses().rememberSet(handle, buffer.device().descriptors->findSet(handle));
}

inline const std::shared_ptr<DescriptorSet>& findSet(CommandBuffer& buffer, VkDescriptorSet handle) {
  const KnownSet* known = buffer.accesses().recentSet(handle);
  return known != nullptr ? known->set : rememberSet(buffer, handle).set;
}

constexpr auto kBindSets = [](CommandBuffer& buffer, auto point, VkPipelineLayout, std::uint32_t first_set,
                              std::uint32_t count, auto sets, std::uint32_t offset_count, auto offsets) {
  forEachBindPoint(buffer, point, [&](BoundSets& bound) {
    std::span<const std::uint32_t> unused(offsets, offset_count);
    for (std::uint32_t index = 0; index < count; ++index) {
      unused = bindSet(bound, first_set + index, findSet(buffer, sets[index]), unused);
    }
  });
};

constexpr auto kPushSet = [](CommandBuffer& buffer, auto point, auto layout, auto set, auto count, auto writes) {
  forEachBindPoint(buffer, point, [&](BoundSets& bound) {
    buffer.device().descriptors->push(bound, layout, set, {writes, count});
  });
};

constexpr auto kPushTemplate = [](CommandBuffer& buffer, auto update, auto layout, auto set, auto data) {
  buffer.device().descriptors->push(buffer.accesses().sets(), layout, set, update, data);
  buffer.accesses().drawBindings().sets.clear();  // it may have been for draws, whose templates are not followed
};

// Descriptor buffers and heaps are opaque, and they replace the bound sets.
constexpr auto kUnbindSets = [](CommandBuffer& buffer, auto point, auto...) {
  forEachBindPoint(buffer, point, [](BoundSets& bound) { bound.clear(); });
};

}  // namespace

void addBindingHooks(Hooks& hooks) {
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto point, auto pipeline) {
        next();
        buffer.bindPipeline(next.call, point, pipeline);
      },
      CALL(vkCmdBindPipeline));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto count, auto stages, auto) {
        next();
        buffer.bindShaders(next.call, {stages, count});
      },
      Named<CommandFunction<std::uint32_t, const VkShaderStageFlagBits*, const void*>, "vkCmdBindShadersEXT">());

  hooks.before(
      [](CommandBuffer& buffer, auto first, auto count, auto buffers, auto offsets, auto...) {
        for (std::uint32_t index = 0; buffer.device().checker() != nullptr && index < count; ++index) {
          buffer.accesses().drawBindings().vertex_buffers[first + index] = {buffers[index], offsets[index]};
        }
      },
      CALL(vkCmdBindVertexBuffers), CALL(vkCmdBindVertexBuffers2, "EXT"));
  hooks.before(kBindSets, CALL(vkCmdBindDescriptorSets));
  hooks.before(kPushSet, Named<PFN_vkCmdPushDescriptorSetKHR, "vkCmdPushDescriptorSet", "KHR">());
  hooks.before(kPushTemplate,
               Named<PFN_vkCmdPushDescriptorSetWithTemplateKHR, "vkCmdPushDescriptorSetWithTemplate", "KHR">());
  hooks.before(kUnbindSets, CALL(vkCmdSetDescriptorBufferOffsetsEXT));

  hooks.before(
      [](CommandBuffer& buffer, auto info) {
        kBindSets(buffer, info->stages, info->layout, info->first_set, info->set_count, info->sets,
                  info->dynamic_offset_count, info->dynamic_offsets);
      },
      Named<CommandFunction<const BindSetsInfo*>, "vkCmdBindDescriptorSets2", "KHR">());
  hooks.before(
      [](CommandBuffer& buffer, auto info) {
        kPushSet(buffer, info->stages, info->layout, info->set, info->write_count, info->writes);
      },
      Named<CommandFunction<const PushSetInfo*>, "vkCmdPushDescriptorSet2", "KHR">());
  hooks.before([](CommandBuffer& buffer,
                  auto info) { kPushTemplate(buffer, info->update, info->layout, info->set, info->data); },
               Named<CommandFunction<const PushTemplateInfo*>, "vkCmdPushDescriptorSetWithTemplate2", "KHR">());
  hooks.before([](CommandBuffer& buffer, auto info) { kUnbindSets(buffer, info->stages); },
               Named<CommandFunction<const StagesInfo*>, "vkCmdSetDescriptorBufferOffsets2EXT">());
  hooks.before([](CommandBuffer& buffer, auto) { kUnbindSets(buffer, VkShaderStageFlags{VK_SHADER_STAGE_ALL}); },
               Named<InfoCommand, "vkCmdBindResourceHeapEXT">());
}

}  // namespace rollscope::layer
