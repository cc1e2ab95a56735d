#include <algorithm>

#include "app/recorder/injected/layer/command_buffer.h"
#include "app/recorder/injected/layer/hooks.h"
#include "app/recorder/injected/layer/queue.h"
#include "app/recorder/injected/layer/session.h"

// An object is forgotten before it is destroyed, since another thread may get the same handle at once.
namespace rollscope::layer {
namespace {

using Allocator = const VkAllocationCallbacks*;

VkResult onCreateCommandPool(VkDevice handle, const VkCommandPoolCreateInfo* info, Allocator allocator,
                             VkCommandPool* pool) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.vkCreateCommandPool(handle, info, allocator, pool);
  if (result == VK_SUCCESS) {
    const bool is_protected = (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0;
    device.command_pools.insert(*pool,
                                std::make_shared<CommandPool>(CommandPool{info->queueFamilyIndex, is_protected}));
  }
  return result;
}

void onDestroyCommandPool(VkDevice handle, VkCommandPool pool, Allocator allocator) {
  Device& device = Device::of(handle);
  CommandBuffer::forgetAll(device, pool);
  device.command_pools.take(pool);
  device.next.vkDestroyCommandPool(handle, pool, allocator);
}

VkResult onAllocateCommandBuffers(VkDevice handle, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* buffers) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.vkAllocateCommandBuffers(handle, info, buffers);
  for (VkCommandBuffer buffer : std::span(buffers, result == VK_SUCCESS ? info->commandBufferCount : 0)) {
    CommandBuffer::remember(device, buffer, *info);
  }
  return result;
}

void onFreeCommandBuffers(VkDevice handle, VkCommandPool pool, std::uint32_t count, const VkCommandBuffer* buffers) {
  std::for_each(buffers, buffers + count, CommandBuffer::forget);
  Device::of(handle).next.vkFreeCommandBuffers(handle, pool, count, buffers);
}

VkResult onCreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo* info, Allocator allocator,
                              VkShaderModule* module) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.vkCreateShaderModule(handle, info, allocator, module);
  if (result == VK_SUCCESS) {
    device.shaders.insert(*module, std::make_shared<ShaderCode>(*info));
  }
  return result;
}

// Some of the pipelines may be made even if the call fails; the others are null.
template <auto kNext, typename Info>
VkResult onCreatePipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count, const Info* infos,
                           Allocator allocator, VkPipeline* pipelines) {
  Device& device = Device::of(handle);
  const VkResult result = (device.next.*kNext)(handle, cache, count, infos, allocator, pipelines);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (pipelines[index] != VK_NULL_HANDLE) {
      device.pipelines.insert(pipelines[index], describePipeline(device, infos[index]));
    }
  }
  return result;
}

bool isMultiview(const VkRenderPassCreateInfo& info) {
  const auto* views =
      findInChain<VkRenderPassMultiviewCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  return views != nullptr && views->subpassCount > 0 && views->pViewMasks[0] != 0;
}

bool isMultiview(const VkRenderPassCreateInfo2& info) { return info.pSubpasses[0].viewMask != 0; }

template <auto kNext, typename Info>
VkResult onCreateRenderPass(VkDevice handle, const Info* info, Allocator allocator, VkRenderPass* pass) {
  Device& device = Device::of(handle);
  const VkResult result = (device.next.*kNext)(handle, info, allocator, pass);
  if (result == VK_SUCCESS && isMultiview(*info)) {
    device.multiview_passes.insert(*pass, std::make_shared<MultiviewPass>());
  }
  return result;
}

template <auto kNext, auto kMap, typename Object>
void onDestroy(VkDevice handle, Object object, Allocator allocator) {
  Device& device = Device::of(handle);
  (device.*kMap).take(object);
  (device.next.*kNext)(handle, object, allocator);
}

template <typename Handle, typename Value>
void rename(const HandleMap<Handle, Value>& objects, const VkDebugUtilsObjectNameInfoEXT& info, Session& session) {
  if (const auto object = objects.find(reinterpret_cast<Handle>(info.objectHandle))) {
    object->name = session.intern(info.pObjectName);
  }
}

VkResult onSetObjectName(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  Device& device = Device::of(handle);
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE) {
    rename(device.pipelines, *info, device.session());
  } else if (info->objectType == VK_OBJECT_TYPE_COMMAND_BUFFER) {
    rename(HandleMap<VkCommandBuffer, CommandBuffer>::global(), *info, device.session());
  } else if (info->objectType == VK_OBJECT_TYPE_QUEUE) {
    rename(HandleMap<VkQueue, Queue>::global(), *info, device.session());
  }
  const auto next = device.next.vkSetDebugUtilsObjectNameEXT;
  return next != nullptr ? next(handle, info) : VK_SUCCESS;
}

}  // namespace

std::span<const Intercept> objectHooks() {
  static const Intercept kHooks[] = {
      ROLLSCOPE_HOOK(vkCreateCommandPool, onCreateCommandPool),
      ROLLSCOPE_HOOK(vkDestroyCommandPool, onDestroyCommandPool),
      ROLLSCOPE_HOOK(vkAllocateCommandBuffers, onAllocateCommandBuffers),
      ROLLSCOPE_HOOK(vkFreeCommandBuffers, onFreeCommandBuffers),
      ROLLSCOPE_HOOK(vkCreateShaderModule, onCreateShaderModule),
      ROLLSCOPE_HOOK(vkDestroyShaderModule, onDestroy<&Functions::vkDestroyShaderModule, &Device::shaders>),
      ROLLSCOPE_HOOK(vkCreateGraphicsPipelines, onCreatePipelines<&Functions::vkCreateGraphicsPipelines>),
      ROLLSCOPE_HOOK(vkCreateComputePipelines, onCreatePipelines<&Functions::vkCreateComputePipelines>),
      ROLLSCOPE_HOOK(vkDestroyPipeline, onDestroy<&Functions::vkDestroyPipeline, &Device::pipelines>),
      ROLLSCOPE_HOOK(vkCreateRenderPass, onCreateRenderPass<&Functions::vkCreateRenderPass>),
      ROLLSCOPE_HOOK(vkCreateRenderPass2, onCreateRenderPass<&Functions::vkCreateRenderPass2>),
      ROLLSCOPE_HOOK(vkCreateRenderPass2KHR, onCreateRenderPass<&Functions::vkCreateRenderPass2KHR>),
      ROLLSCOPE_HOOK(vkDestroyRenderPass, onDestroy<&Functions::vkDestroyRenderPass, &Device::multiview_passes>),
      ROLLSCOPE_HOOK(vkSetDebugUtilsObjectNameEXT, onSetObjectName)};
  return kHooks;
}

}  // namespace rollscope::layer
