#include <span>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// What a command buffer binds: pipelines, shader objects and descriptors.
namespace rollscope::layer {
namespace {

// The second generation of calls names stages in place of a bind point.
bool isCompute(VkPipelineBindPoint point) { return point == VK_PIPELINE_BIND_POINT_COMPUTE; }
bool isCompute(VkShaderStageFlags stages) { return (stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0; }

const std::shared_ptr<DescriptorSet>& findSet(CommandBuffer& buffer, VkDescriptorSet handle) {
  Recent<KnownSet>& recent = buffer.accesses().recentSets();
  if (const KnownSet* known = recent.find([&](const KnownSet& other) { return other.handle == handle; })) {
    return known->set;
  }
  return (recent.add() = {handle, buffer.device().descriptors->findSet(handle)}).set;
}

constexpr auto kBindSets = [](CommandBuffer& buffer, auto point, VkPipelineLayout, std::uint32_t first_set,
                              std::uint32_t count, auto sets, std::uint32_t offset_count, auto offsets) {
  std::span<const std::uint32_t> unused(offsets, offset_count);
  for (VkDescriptorSet set : std::span(sets, isCompute(point) ? count : 0)) {
    unused = bindSet(buffer.accesses().sets(), first_set++, findSet(buffer, set), unused);
  }
};

constexpr auto kPushSet = [](CommandBuffer& buffer, auto point, auto layout, auto set, auto count, auto writes) {
  if (isCompute(point)) {
    buffer.device().descriptors->push(buffer.accesses().sets(), layout, set, {writes, count});
  }
};

constexpr auto kPushTemplate = [](CommandBuffer& buffer, auto update, auto layout, auto set, auto data) {
  buffer.device().descriptors->push(buffer.accesses().sets(), layout, set, update, data);
};

// Descriptor buffers and heaps are opaque, and they replace the bound sets.
constexpr auto kUnbindSets = [](CommandBuffer& buffer, auto point, auto...) {
  if (isCompute(point)) {
    buffer.accesses().sets().clear();
  }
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
  hooks.before([](CommandBuffer& buffer, auto) { kUnbindSets(buffer, VK_PIPELINE_BIND_POINT_COMPUTE); },
               Named<InfoCommand, "vkCmdBindResourceHeapEXT">());
}

}  // namespace rollscope::layer
