#include "app/recorder/injected/layer/hazards/hooks.h"
#include "app/recorder/injected/layer/hazards/pipelines.h"
#include "capture_format/spirv/module.h"

namespace rollscope::hazards {
namespace {

void addBufferHooks(Hooks& hooks) {
  hooks.after<PFN_vkCreateBuffer>({"vkCreateBuffer"}, [](Tracker& tracker, auto, auto info, auto, auto buffer) {
    tracker.descriptors.addBuffer(*buffer, info->size);
  });
  hooks.before<PFN_vkDestroyBuffer>(
      {"vkDestroyBuffer"}, [](Tracker& tracker, auto, auto buffer, auto) { tracker.descriptors.forgetBuffer(buffer); });
  hooks.before<PFN_vkFreeMemory>(
      {"vkFreeMemory"}, [](Tracker& tracker, auto, auto memory, auto) { tracker.descriptors.forgetMemory(memory); });
  hooks.after<PFN_vkBindBufferMemory>({"vkBindBufferMemory"}, [](Tracker& tracker, auto, auto... binding) {
    tracker.descriptors.bindMemory(binding...);
  });
  hooks.after<PFN_vkBindBufferMemory2>({"vkBindBufferMemory2", "vkBindBufferMemory2KHR"},
                                       [](Tracker& tracker, auto, auto count, auto infos) {
                                         for (const VkBindBufferMemoryInfo& info : std::span(infos, count)) {
                                           tracker.descriptors.bindMemory(info.buffer, info.memory, info.memoryOffset);
                                         }
                                       });
  hooks.before<PFN_vkSetDebugUtilsObjectNameEXT>(
      {"vkSetDebugUtilsObjectNameEXT"}, [](Tracker& tracker, auto, auto info) {
        if (info->objectType == VK_OBJECT_TYPE_BUFFER) {
          tracker.descriptors.nameBuffer(reinterpret_cast<VkBuffer>(info->objectHandle), info->pObjectName);
        }
      });
}

void addLayoutHooks(Hooks& hooks) {
  hooks.after<PFN_vkCreateDescriptorSetLayout>(
      {"vkCreateDescriptorSetLayout"},
      [](Tracker& tracker, auto, auto info, auto, auto layout) { tracker.descriptors.addSetLayout(*layout, *info); });
  hooks.before<PFN_vkDestroyDescriptorSetLayout>(
      {"vkDestroyDescriptorSetLayout"},
      [](Tracker& tracker, auto, auto layout, auto) { tracker.descriptors.forgetSetLayout(layout); });
  hooks.after<PFN_vkCreatePipelineLayout>({"vkCreatePipelineLayout"},
                                          [](Tracker& tracker, auto, auto info, auto, auto layout) {
                                            tracker.descriptors.addPipelineLayout(*layout, *info);
                                          });
  hooks.before<PFN_vkDestroyPipelineLayout>({"vkDestroyPipelineLayout"}, [](Tracker& tracker, auto, auto layout, auto) {
    tracker.descriptors.forgetPipelineLayout(layout);
  });
  hooks.after<PFN_vkCreateDescriptorUpdateTemplate>(
      {"vkCreateDescriptorUpdateTemplate", "vkCreateDescriptorUpdateTemplateKHR"},
      [](Tracker& tracker, auto, auto info, auto, auto handle) { tracker.descriptors.addTemplate(*handle, *info); });
  hooks.before<PFN_vkDestroyDescriptorUpdateTemplate>(
      {"vkDestroyDescriptorUpdateTemplate", "vkDestroyDescriptorUpdateTemplateKHR"},
      [](Tracker& tracker, auto, auto handle, auto) { tracker.descriptors.forgetTemplate(handle); });
}

void addSetHooks(Hooks& hooks) {
  hooks.after<PFN_vkAllocateDescriptorSets>(
      {"vkAllocateDescriptorSets"},
      [](Tracker& tracker, auto, auto info, auto sets) { tracker.descriptors.addSets(*info, sets); });
  hooks.before<PFN_vkFreeDescriptorSets>({"vkFreeDescriptorSets"},
                                         [](Tracker& tracker, auto, auto pool, auto count, auto sets) {
                                           tracker.descriptors.forgetSets(pool, {sets, count});
                                         });
  const auto forget_pool = [](Tracker& tracker, auto, auto pool, auto) { tracker.descriptors.forgetPool(pool); };
  hooks.before<PFN_vkResetDescriptorPool>({"vkResetDescriptorPool"}, forget_pool);
  hooks.before<PFN_vkDestroyDescriptorPool>({"vkDestroyDescriptorPool"}, forget_pool);
  hooks.before<PFN_vkUpdateDescriptorSets>({"vkUpdateDescriptorSets"}, [](Tracker& tracker, auto, auto write_count,
                                                                          auto writes, auto copy_count, auto copies) {
    tracker.descriptors.update({writes, write_count}, {copies, copy_count});
  });
  hooks.before<PFN_vkUpdateDescriptorSetWithTemplate>(
      {"vkUpdateDescriptorSetWithTemplate", "vkUpdateDescriptorSetWithTemplateKHR"},
      [](Tracker& tracker, auto, auto... update) { tracker.descriptors.update(update...); });
}

void adopt(Tracker& tracker, const VkComputePipelineCreateInfo& info, const VkAllocationCallbacks* allocator,
           VkPipeline& pipeline) {
  std::unique_lock lock(tracker.mutex);
  const auto code = lookUp(tracker.compute_code, info.stage.module);
  lock.unlock();
  auto adopted = std::make_shared<ComputePipeline>(
      adoptPipeline(tracker.driver, tracker.checker.get(), info, code ? Words(*code) : Words(), allocator, pipeline));
  lock.lock();
  tracker.pipelines[pipeline] = std::move(adopted);
  tracker.timelines.startLog();
}

void addPipelineHooks(Hooks& hooks) {
  hooks.after<PFN_vkCreateShaderModule>(
      {"vkCreateShaderModule"}, [](Tracker& tracker, auto, auto info, auto, auto module) {
        if (const Words code(info->pCode, info->codeSize / 4); spirv::hasComputeEntryPoint(code)) {
          tracker.compute_code[*module] = std::make_shared<std::vector<std::uint32_t>>(code.begin(), code.end());
        }
      });
  hooks.before<PFN_vkDestroyShaderModule>(
      {"vkDestroyShaderModule"}, [](Tracker& tracker, auto, auto module, auto) { tracker.compute_code.erase(module); });
  hooks.around<PFN_vkCreateComputePipelines>(
      {"vkCreateComputePipelines"},
      [](Tracker& tracker, auto next, auto device, auto cache, auto count, auto infos, auto allocator, auto pipelines) {
        const VkResult result = next(device, cache, count, infos, allocator, pipelines);
        for (std::uint32_t index = 0; result >= VK_SUCCESS && index < count; ++index) {
          if (pipelines[index] != VK_NULL_HANDLE) {
            adopt(tracker, infos[index], allocator, pipelines[index]);
          }
        }
        return result;
      });
  hooks.before<PFN_vkDestroyPipeline>(
      {"vkDestroyPipeline"}, [](Tracker& tracker, auto, auto pipeline, auto) { tracker.pipelines.erase(pipeline); });
}

void addCommandBufferHooks(Hooks& hooks) {
  hooks.after<PFN_vkAllocateCommandBuffers>(
      {"vkAllocateCommandBuffers"}, [](Tracker& tracker, auto, auto info, auto buffers) {
        tracker.command_pools[info->commandPool].insert(buffers, buffers + info->commandBufferCount);
      });
  hooks.before<PFN_vkBeginCommandBuffer>({"vkBeginCommandBuffer"},
                                         [](Tracker& tracker, auto buffer, auto) { tracker.forget(buffer); });
  hooks.before<PFN_vkFreeCommandBuffers>({"vkFreeCommandBuffers"},
                                         [](Tracker& tracker, auto, auto pool, auto count, auto buffers) {
                                           for (VkCommandBuffer buffer : std::span(buffers, count)) {
                                             tracker.forget(buffer);
                                             tracker.command_pools[pool].erase(buffer);
                                           }
                                         });
  hooks.before<PFN_vkDestroyCommandPool>({"vkDestroyCommandPool"}, [](Tracker& tracker, auto, auto pool, auto) {
    for (VkCommandBuffer buffer : lookUp(tracker.command_pools, pool)) {
      tracker.forget(buffer);
    }
    tracker.command_pools.erase(pool);
  });
}

}  // namespace

void addObjectHooks(Hooks& hooks) {
  addBufferHooks(hooks);
  addLayoutHooks(hooks);
  addSetHooks(hooks);
  addPipelineHooks(hooks);
  addCommandBufferHooks(hooks);
}

}  // namespace rollscope::hazards
