#include <algorithm>
#include <span>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

// What orders work: barriers, events, render passes' dependencies, fences and semaphores.
namespace rollscope::layer {
namespace {

using hazards::Barrier;

template <typename T>
Barrier scopesOf(const T& barrier, std::uint64_t event = 0) {
  return {barrier.srcStageMask, barrier.srcAccessMask, barrier.dstStageMask, barrier.dstAccessMask, {}, event};
}

Barrier executionOnly(Barrier barrier) {
  barrier.source_access = 0;
  barrier.destination_access = 0;
  return barrier;
}

template <typename T>
void addBufferBarrier(CommandBuffer& buffer, Barrier barrier, const T& covered) {
  barrier.range =
      buffer.accesses().record(buffer.device().descriptors->rangeOf(covered.buffer, covered.offset, covered.size));
  buffer.accesses().addBarrier(barrier);
}

// One on an image that is not followed, such as a swapchain's, still orders execution.
template <typename T>
void addImageBarrier(CommandBuffer& buffer, Barrier barrier, const T& covered) {
  barrier.range = buffer.accesses().record(
      buffer.device().descriptors->rangeOf(covered.image, covered.subresourceRange, ImageShape::Fit::kAtLeast));
  buffer.accesses().addBarrier(barrier.range.size_bytes != 0 ? barrier : executionOnly(barrier));
}

// In the first generation the stages belong to the call, and order execution even with no barrier structure.
void addBarriers(CommandBuffer& buffer, const Barrier& stages, std::span<const VkMemoryBarrier> global,
                 std::span<const VkBufferMemoryBarrier> buffers, std::span<const VkImageMemoryBarrier> images) {
  const auto with_access = [&](const auto& access) {
    return Barrier{stages.source_stages, access.srcAccessMask, stages.destination_stages, access.dstAccessMask, {},
                   stages.event};
  };
  if (global.empty() && buffers.empty() && images.empty()) {
    buffer.accesses().addBarrier(stages);
  }
  for (const VkMemoryBarrier& barrier : global) {
    buffer.accesses().addBarrier(with_access(barrier));
  }
  for (const VkBufferMemoryBarrier& barrier : buffers) {
    addBufferBarrier(buffer, with_access(barrier), barrier);
  }
  for (const VkImageMemoryBarrier& barrier : images) {
    addImageBarrier(buffer, with_access(barrier), barrier);
  }
}

void addBarriers(CommandBuffer& buffer, const VkDependencyInfo& info, std::uint64_t event) {
  AccessLog& log = buffer.accesses();
  for (const VkMemoryBarrier2& barrier : std::span(info.pMemoryBarriers, info.memoryBarrierCount)) {
    log.addBarrier(scopesOf(barrier, event));
  }
  for (const VkBufferMemoryBarrier2& barrier : std::span(info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount)) {
    addBufferBarrier(buffer, scopesOf(barrier, event), barrier);
  }
  for (const VkImageMemoryBarrier2& barrier : std::span(info.pImageMemoryBarriers, info.imageMemoryBarrierCount)) {
    addImageBarrier(buffer, scopesOf(barrier, event), barrier);
  }
  // Addresses are not followed, so these count for every buffer.
  if (const auto* more = findInChain<AddressBarriers>(info.pNext, AddressBarriers::kType)) {
    for (const AddressBarrier& barrier : std::span(more->barriers, more->count)) {
      log.addBarrier(scopesOf(barrier.scopes, event));
    }
  }
}

void runBarrier(CommandBuffer& buffer, const auto& next) {
  buffer.accesses().addDependency(hazards::Step::kBarrier);
  buffer.runCommand(next, {.kind = Action::kBarrier});
}

void addBarrierHooks(Hooks& hooks) {
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto source, auto destination, auto, auto global_count, auto global,
         auto buffer_count, auto buffers, auto image_count, auto images) {
        if (global_count == 1 && buffer_count == 0 && image_count == 0) {
          buffer.accesses().addGlobalBarrier({source, global->srcAccessMask, destination, global->dstAccessMask});
          buffer.runCommand(next, {.kind = Action::kBarrier});
          return;
        }
        addBarriers(buffer, {source, 0, destination}, {global, global_count}, {buffers, buffer_count},
                    {images, image_count});
        runBarrier(buffer, next);
      },
      CALL(vkCmdPipelineBarrier));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto info) {
        addBarriers(buffer, *info, 0);
        runBarrier(buffer, next);
      },
      CALL(vkCmdPipelineBarrier2, "KHR"));
}

void addEventHooks(Hooks& hooks) {
  hooks.before(
      [](CommandBuffer& buffer, auto event, auto stages) {
        buffer.accesses().addBarrier({.source_stages = stages, .event = eventId(event)});
        buffer.accesses().addDependency(hazards::Step::kSetEvent);
      },
      CALL(vkCmdSetEvent));
  hooks.before(
      [](CommandBuffer& buffer, auto event, auto info) {
        addBarriers(buffer, *info, eventId(event));
        buffer.accesses().addDependency(hazards::Step::kSetEvent);
      },
      CALL(vkCmdSetEvent2, "KHR"));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto count, auto events, auto source, auto destination, auto global_count,
         auto global, auto buffer_count, auto buffers, auto image_count, auto images) {
        for (VkEvent event : std::span(events, count)) {
          addBarriers(buffer, {source, 0, destination, 0, {}, eventId(event)}, {global, global_count},
                      {buffers, buffer_count}, {images, image_count});
        }
        runBarrier(buffer, next);
      },
      CALL(vkCmdWaitEvents));
  hooks.around(
      [](CommandBuffer& buffer, auto next, auto count, auto events, auto infos) {
        for (std::uint32_t index = 0; index < count; ++index) {
          addBarriers(buffer, infos[index], eventId(events[index]));
        }
        runBarrier(buffer, next);
      },
      CALL(vkCmdWaitEvents2, "KHR"));
  hooks.around(
      [](Device& device, auto next, auto event) {
        const VkResult status = next();
        if (status == VK_EVENT_SET) {
          device.timelines->reached(event);
        }
        return status;
      },
      CALL(vkGetEventStatus));
  hooks.before([](Device& device, auto) { device.timelines->host.forgive(); }, CALL(vkSetEvent));
}

Barrier scopesOf(const VkSubpassDependency2& dependency) {
  const auto* newer = findInChain<VkMemoryBarrier2>(dependency.pNext, VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
  return newer != nullptr ? scopesOf(*newer, 0) : scopesOf(dependency, 0);
}

// Whatever stages the inner side of an external dependency names, it covers only the subpass's draws.
Barrier limitedToDraws(Barrier barrier, std::uint64_t Barrier::*inner_stages) {
  constexpr std::uint64_t kWithArguments =
      VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  std::uint64_t& stages = barrier.*inner_stages;
  stages = (stages != 0 ? VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT : 0) |
           ((stages & kWithArguments) != 0 ? VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT : 0);
  return barrier;
}

bool isMultiview(const VkRenderPassCreateInfo& info) {
  const auto* views =
      findInChain<VkRenderPassMultiviewCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  return views != nullptr && views->subpassCount > 0 && views->pViewMasks[0] != 0;
}

bool isMultiview(const VkRenderPassCreateInfo2& info) { return info.pSubpasses[0].viewMask != 0; }

void addRenderPassHooks(Hooks& hooks) {
  hooks.after(
      [](Device& device, auto info, auto, auto pass) {
        std::vector<Barrier> barriers;
        for (const auto& dependency : std::span(info->pDependencies, info->dependencyCount)) {
          if (dependency.srcSubpass == VK_SUBPASS_EXTERNAL) {
            barriers.insert(barriers.begin(), limitedToDraws(scopesOf(dependency), &Barrier::destination_stages));
          } else if (dependency.dstSubpass == VK_SUBPASS_EXTERNAL) {
            barriers.push_back(limitedToDraws(scopesOf(dependency), &Barrier::source_stages));
          }
        }
        device.render_passes.insert(*pass, std::make_shared<RenderPass>(RenderPass{isMultiview(*info), barriers}));
      },
      CALL(vkCreateRenderPass), CALL(vkCreateRenderPass2, "KHR"));
  hooks.before([](Device& device, auto pass, auto) { device.render_passes.take(pass); }, CALL(vkDestroyRenderPass));
}

void addFenceHooks(Hooks& hooks) {
  hooks.before([](Device& device, auto fence, auto) { device.timelines->forgetFence(fence); }, CALL(vkDestroyFence));
  hooks.after([](Device& device, auto fence) { device.timelines->reached(fence); }, CALL(vkGetFenceStatus));
  hooks.after(
      [](Device& device, auto count, auto fences, auto wait_for_all, auto) {
        for (VkFence fence : std::span(fences, count)) {
          if (wait_for_all || count == 1 || device.driver.vkGetFenceStatus(device.handle(), fence) == VK_SUCCESS) {
            device.timelines->reached(fence);
          }
        }
      },
      CALL(vkWaitForFences));
  hooks.after([](Queue& queue) { queue.device().timelines->reachedIdle(queue.handle()); }, CALL(vkQueueWaitIdle));
  hooks.after([](Device& device) { device.timelines->reachedIdle(); }, CALL(vkDeviceWaitIdle));
}

void noteSemaphoreWait(Device& device, const VkSemaphoreWaitInfo& info) {
  const Driver& driver = device.driver;
  const auto read_value = driver.vkGetSemaphoreCounterValueKHR != nullptr ? driver.vkGetSemaphoreCounterValueKHR
                                                                          : driver.vkGetSemaphoreCounterValue;
  for (std::uint32_t index = 0; index < info.semaphoreCount; ++index) {
    std::uint64_t value = info.pValues[index];
    if ((info.flags & VK_SEMAPHORE_WAIT_ANY_BIT) == 0 ||
        read_value(driver.device, info.pSemaphores[index], &value) == VK_SUCCESS) {
      device.timelines->reached(info.pSemaphores[index], std::min(value, info.pValues[index]));
    }
  }
}

void addSemaphoreHooks(Hooks& hooks) {
  // A sparse binding runs no command, but may be a link between two semaphores.
  hooks.before(
      [](Queue& queue, auto count, auto infos, auto fence) {
        const auto timelines = queue.device().timelines.lock();
        for (const VkBindSparseInfo& info : std::span(infos, count)) {
          const Semaphores semaphores = semaphoresOf(info);
          timelines->wait(queue.handle(), semaphores.waits);
          timelines->signal(queue.handle(), semaphores.signals);
        }
        timelines->signal(queue.handle(), fence);
      },
      CALL(vkQueueBindSparse));
  hooks.after([](Device& device, auto info, auto, auto made) { device.timelines->addSemaphore(*made, *info); },
              CALL(vkCreateSemaphore));
  hooks.after([](Device& device, auto info) { device.timelines->shareSemaphore(info->semaphore); },
              CALL(vkImportSemaphoreFdKHR));
  hooks.before([](Device& device, auto semaphore, auto) { device.timelines->forgetSemaphore(semaphore); },
               CALL(vkDestroySemaphore));
  hooks.before(
      [](Device& device, auto info) {
        const SemaphoreUse use{info->semaphore, info->value};
        device.timelines->signal(VK_NULL_HANDLE, {&use, 1});
        device.timelines->host.forgive();
      },
      CALL(vkSignalSemaphore, "KHR"));
  hooks.after([](Device& device, auto semaphore, auto value) { device.timelines->reached(semaphore, *value); },
              CALL(vkGetSemaphoreCounterValue, "KHR"));
  hooks.after([](Device& device, auto info, auto) { noteSemaphoreWait(device, *info); }, CALL(vkWaitSemaphores, "KHR"));
}

}  // namespace

void addSyncHooks(Hooks& hooks) {
  addBarrierHooks(hooks);
  addEventHooks(hooks);
  addRenderPassHooks(hooks);
  addFenceHooks(hooks);
  addSemaphoreHooks(hooks);
}

}  // namespace rollscope::layer
