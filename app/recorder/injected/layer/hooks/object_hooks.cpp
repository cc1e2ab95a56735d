#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"
#include "app/recorder/injected/layer/pipeline_statistics.h"
#include "app/recorder/injected/layer/session.h"
#include "capture_format/support/text.h"

// The lives and names of the program's objects.
namespace rollscope::layer {
namespace {

void addCommandBufferHooks(Hooks& hooks) {
  hooks.after(
      [](Device& device, auto info, auto, auto pool) {
        const bool is_protected = (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0;
        device.command_pools.insert(*pool,
                                    std::make_shared<CommandPool>(CommandPool{info->queueFamilyIndex, is_protected}));
      },
      CALL(vkCreateCommandPool));
  hooks.before(
      [](Device& device, auto pool, auto) {
        CommandBuffer::forgetAll(device, pool);
        device.command_pools.take(pool);
      },
      CALL(vkDestroyCommandPool));
  hooks.after(
      [](Device& device, auto info, auto buffers) {
        for (VkCommandBuffer buffer : std::span(buffers, info->commandBufferCount)) {
          CommandBuffer::Map::global().insert(buffer, std::make_shared<CommandBuffer>(device, buffer, *info));
        }
      },
      CALL(vkAllocateCommandBuffers));
  hooks.before(
      [](Device&, auto, auto count, auto buffers) {
        for (VkCommandBuffer buffer : std::span(buffers, count)) {
          CommandBuffer::Map::global().take(buffer);
        }
      },
      CALL(vkFreeCommandBuffers));
}

void addPipelineHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto info, auto,
                 auto module) { device.shaders.insert(*module, std::make_shared<ShaderCode>(*info)); },
              CALL(vkCreateShaderModule));
  hooks.before([](Device& device, auto module, auto) { device.shaders.take(module); }, CALL(vkDestroyShaderModule));
  // Some of the pipelines may be made even if the call fails; the others are null.
  hooks.around(
      [](Device& device, auto next, auto, auto count, auto& infos, auto allocator, auto pipelines) {
        const StatisticsRequest request(device, std::span(infos, count));
        const auto* const originals = std::exchange(infos, request.infos());
        const VkResult result = next();
        for (std::uint32_t index = 0; index < count; ++index) {
          if (pipelines[index] != VK_NULL_HANDLE) {
            auto compiled = request.answer(index, pipelines[index]);
            adoptPipeline(device, originals[index], allocator, pipelines[index]);
            device.pipelines.find(pipelines[index])->compiled = std::move(compiled);
          }
        }
        return result;
      },
      CALL(vkCreateGraphicsPipelines), CALL(vkCreateComputePipelines));
  hooks.before([](Device& device, auto pipeline, auto) { device.pipelines.take(pipeline); }, CALL(vkDestroyPipeline));
}

constexpr auto kMapMemory = [](Device& device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkFlags,
                               void** pointer) {
  const std::uint64_t id = device.descriptors->memoryId(memory);
  device.timelines->host.map(id, *pointer, offset, size);
};

constexpr auto kUnmapMemory = [](Device& device, VkDeviceMemory memory) {
  const std::uint64_t id = device.descriptors->memoryId(memory);
  device.timelines->host.unmap(id);
};

void expectWritesTo(Device& device, VkDeviceMemory memory) {
  if ((device.settings().checks & hazards::kCheckHost) != 0) {
    const std::uint64_t id = device.descriptors->memoryId(memory);
    device.timelines->host.expectDeviceWrites(id);
  }
}

constexpr auto kBindBuffer = [](Device& device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  device.descriptors->bindMemory(buffer, memory, offset);
  const TrackedBuffer* tracked = device.descriptors->rangeOf(buffer, 0, 1).buffer;
  if (tracked == nullptr || !tracked->is_written_by_transfers_only) {
    expectWritesTo(device, memory);
  }
};

// Images, and memory that is shared with others, are written in ways that no log shows.
void addUnloggedWriteHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto, auto memory, auto) { expectWritesTo(device, memory); }, CALL(vkBindImageMemory));
  hooks.after(
      [](Device& device, auto count, auto infos) {
        for (const VkBindImageMemoryInfo& info : std::span(infos, count)) {
          expectWritesTo(device, info.memory);
        }
      },
      CALL(vkBindImageMemory2, "KHR"));
  hooks.after(
      [](Device& device, auto info, auto, auto memory) {
        for (const VkStructureType type :
             {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
              VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT}) {
          if (findInChain<VkBaseInStructure>(info->pNext, type) != nullptr) {
            expectWritesTo(device, *memory);
          }
        }
      },
      CALL(vkAllocateMemory));
}

void addMemoryHooks(Hooks& hooks) {
  addUnloggedWriteHooks(hooks);
  hooks.after(kMapMemory, CALL(vkMapMemory));
  hooks.before(kUnmapMemory, CALL(vkUnmapMemory));
  hooks.after([](Device& device, auto info,
                 auto pointer) { kMapMemory(device, info->memory, info->offset, info->size, 0, pointer); },
              Named<VkResult (*)(VkDevice, const MappingInfo*, void**), "vkMapMemory2", "KHR">());
  hooks.before([](Device& device, auto info) { kUnmapMemory(device, info->memory); },
               Named<VkResult (*)(VkDevice, const MappingInfo*), "vkUnmapMemory2", "KHR">());
  hooks.before(
      [](Device& device, auto memory, auto) {
        kUnmapMemory(device, memory);
        const std::uint64_t id = device.descriptors->memoryId(memory);
        device.timelines->host.forget(id);
        device.descriptors->forgetMemory(memory);
      },
      CALL(vkFreeMemory));
}

void addBufferHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto info, auto,
                 auto buffer) { device.descriptors->addBuffer(*buffer, info->size, info->usage); },
              CALL(vkCreateBuffer));
  hooks.before([](Device& device, auto buffer, auto) { device.descriptors->forgetBuffer(buffer); },
               CALL(vkDestroyBuffer));
  hooks.after(kBindBuffer, CALL(vkBindBufferMemory));
  hooks.after(
      [](Device& device, auto count, auto infos) {
        for (const VkBindBufferMemoryInfo& info : std::span(infos, count)) {
          kBindBuffer(device, info.buffer, info.memory, info.memoryOffset);
        }
      },
      CALL(vkBindBufferMemory2, "KHR"));
}

void addViewHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto info, auto, auto image) { device.descriptors->addImage(*image, *info); },
              CALL(vkCreateImage));
  hooks.before([](Device& device, auto image, auto) { device.descriptors->forgetImage(image); }, CALL(vkDestroyImage));
  hooks.after([](Device& device, auto info, auto, auto view) { device.descriptors->addView(*view, *info); },
              CALL(vkCreateImageView), CALL(vkCreateBufferView));
  hooks.before([](Device& device, auto view, auto) { device.descriptors->forgetView(view); }, CALL(vkDestroyImageView),
               CALL(vkDestroyBufferView));
  hooks.around(
      [](Device& device, auto next, auto info) {
        const VkDeviceAddress address = next();
        if (device.checker() != nullptr) {
          device.descriptors->noteAddress(info->buffer, address);
        }
        return address;
      },
      CALL(vkGetBufferDeviceAddress, "KHR"));
}

void addLayoutHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto info, auto, auto made) { device.descriptors->addSetLayout(*made, *info); },
              CALL(vkCreateDescriptorSetLayout));
  hooks.before([](Device& device, auto layout, auto) { device.descriptors->forgetSetLayout(layout); },
               CALL(vkDestroyDescriptorSetLayout));
  hooks.after([](Device& device, auto info, auto, auto made) { device.descriptors->addPipelineLayout(*made, *info); },
              CALL(vkCreatePipelineLayout));
  hooks.before([](Device& device, auto layout, auto) { device.descriptors->forgetPipelineLayout(layout); },
               CALL(vkDestroyPipelineLayout));
  hooks.after([](Device& device, auto info, auto, auto made) { device.descriptors->addTemplate(*made, *info); },
              CALL(vkCreateDescriptorUpdateTemplate, "KHR"));
  hooks.before([](Device& device, auto handle, auto) { device.descriptors->forgetTemplate(handle); },
               CALL(vkDestroyDescriptorUpdateTemplate, "KHR"));
}

void addSetHooks(Hooks& hooks) {
  hooks.after([](Device& device, auto info, auto sets) { device.descriptors->addSets(*info, sets); },
              CALL(vkAllocateDescriptorSets));
  hooks.before(
      [](Device& device, auto pool, auto count, auto sets) {
        device.descriptors->forgetSets(pool, {sets, count});
      },
      CALL(vkFreeDescriptorSets));
  hooks.before([](Device& device, auto pool, auto) { device.descriptors->forgetPool(pool); },
               CALL(vkResetDescriptorPool), CALL(vkDestroyDescriptorPool));
  hooks.before(
      [](Device& device, auto write_count, auto writes, auto copy_count, auto copies) {
        device.descriptors->update({writes, write_count}, {copies, copy_count});
      },
      CALL(vkUpdateDescriptorSets));
  hooks.before([](Device& device, auto... update) { device.descriptors->update(update...); },
               CALL(vkUpdateDescriptorSetWithTemplate, "KHR"));
}

template <typename Handle, typename Value>
void rename(const HandleMap<Handle, Value>& objects, const VkDebugUtilsObjectNameInfoEXT& info, Session& session) {
  if (const auto object = objects.find(handleFrom<Handle>(info.objectHandle))) {
    object->name = session.intern(info.pObjectName);
  }
}

// Dawn wraps each label, as in "DawnDbg=1;Dawn_Buffer_LABEL".
const char* withoutDawnPrefix(const char* name) {
  std::string_view text = name != nullptr ? name : "";
  if (!text.starts_with("DawnDbg=")) {
    return name;
  }
  text = textAfter(textAfter(text, ";Dawn_"), "_");
  return text.empty() ? "" : text.data();
}

void nameObject(Device& device, VkDebugUtilsObjectNameInfoEXT info) {
  info.pObjectName = withoutDawnPrefix(info.pObjectName);
  if (info.objectType == VK_OBJECT_TYPE_PIPELINE) {
    rename(device.pipelines, info, device.session());
  } else if (info.objectType == VK_OBJECT_TYPE_SHADER_MODULE) {
    rename(device.shaders, info, device.session());
  } else if (info.objectType == VK_OBJECT_TYPE_COMMAND_BUFFER) {
    rename(CommandBuffer::Map::global(), info, device.session());
  } else if (info.objectType == VK_OBJECT_TYPE_QUEUE) {
    rename(Queue::Map::global(), info, device.session());
  } else if (info.objectType == VK_OBJECT_TYPE_IMAGE) {
    device.descriptors->nameImage(handleFrom<VkImage>(info.objectHandle), info.pObjectName);
  } else if (info.objectType == VK_OBJECT_TYPE_BUFFER) {
    device.descriptors->nameBuffer(handleFrom<VkBuffer>(info.objectHandle), info.pObjectName);
  }
}

}  // namespace

void addObjectHooks(Hooks& hooks) {
  addCommandBufferHooks(hooks);
  addPipelineHooks(hooks);
  addMemoryHooks(hooks);
  addBufferHooks(hooks);
  addViewHooks(hooks);
  addLayoutHooks(hooks);
  addSetHooks(hooks);
  hooks.before([](Device& device, auto info) { nameObject(device, *info); }, CALL(vkSetDebugUtilsObjectNameEXT));
}

}  // namespace rollscope::layer
