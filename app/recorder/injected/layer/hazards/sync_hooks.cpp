#include "app/recorder/injected/layer/hazards/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

namespace rollscope::hazards {
namespace {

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
void addBufferBarrier(Tracker& tracker, Recording& recording, Barrier barrier, const T& covered) {
  const std::lock_guard lock(tracker.mutex);
  barrier.range = recording.record(tracker.descriptors.rangeOf(covered.buffer, covered.offset, covered.size));
  recording.addBarrier(barrier);
}

// In the first generation the stages belong to the call, and order execution even with no barrier structure.
void addBarriers(Tracker& tracker, Recording& recording, const Barrier& stages, std::span<const VkMemoryBarrier> global,
                 std::span<const VkBufferMemoryBarrier> buffers) {
  const auto with_access = [&](const auto& access) {
    return Barrier{stages.source_stages, access.srcAccessMask, stages.destination_stages, access.dstAccessMask, {},
                   stages.event};
  };
  if (global.empty() && buffers.empty()) {
    recording.addBarrier(stages);
  }
  for (const VkMemoryBarrier& barrier : global) {
    recording.addBarrier(with_access(barrier));
  }
  for (const VkBufferMemoryBarrier& barrier : buffers) {
    addBufferBarrier(tracker, recording, with_access(barrier), barrier);
  }
}

void addBarriers(Tracker& tracker, Recording& recording, const VkDependencyInfo& info, std::uint64_t event) {
  for (const VkMemoryBarrier2& barrier : std::span(info.pMemoryBarriers, info.memoryBarrierCount)) {
    recording.addBarrier(scopesOf(barrier, event));
  }
  for (const VkBufferMemoryBarrier2& barrier : std::span(info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount)) {
    addBufferBarrier(tracker, recording, scopesOf(barrier, event), barrier);
  }
  for (const VkImageMemoryBarrier2& barrier : std::span(info.pImageMemoryBarriers, info.imageMemoryBarrierCount)) {
    recording.addBarrier(executionOnly(scopesOf(barrier, event)));
  }
  // Addresses are not followed, so these count for every buffer.
  if (const auto* more = layer::findInChain<layer::AddressBarriers>(info.pNext, layer::AddressBarriers::kType)) {
    for (const layer::AddressBarrier& barrier : std::span(more->barriers, more->count)) {
      recording.addBarrier(scopesOf(barrier.scopes, event));
    }
  }
}

void addBarrierHooks(Hooks& hooks) {
  hooks.command<PFN_vkCmdPipelineBarrier>(
      {"vkCmdPipelineBarrier"}, [](Tracker& tracker, Recording& recording, auto source, auto destination, auto,
                                   auto global_count, auto global, auto buffer_count, auto buffers, auto...) {
        addBarriers(tracker, recording, {source, 0, destination}, {global, global_count}, {buffers, buffer_count});
        recording.addDependency(Step::kBarrier);
      });
  hooks.command<PFN_vkCmdPipelineBarrier2>({"vkCmdPipelineBarrier2", "vkCmdPipelineBarrier2KHR"},
                                           [](Tracker& tracker, Recording& recording, auto info) {
                                             addBarriers(tracker, recording, *info, 0);
                                             recording.addDependency(Step::kBarrier);
                                           });
}

void addEventHooks(Hooks& hooks) {
  hooks.command<PFN_vkCmdSetEvent>({"vkCmdSetEvent"}, [](Tracker&, Recording& recording, auto event, auto stages) {
    recording.addBarrier({.source_stages = stages, .event = eventId(event)});
    recording.addDependency(Step::kSetEvent);
  });
  hooks.command<PFN_vkCmdSetEvent2>({"vkCmdSetEvent2", "vkCmdSetEvent2KHR"},
                                    [](Tracker& tracker, Recording& recording, auto event, auto info) {
                                      addBarriers(tracker, recording, *info, eventId(event));
                                      recording.addDependency(Step::kSetEvent);
                                    });
  hooks.command<PFN_vkCmdWaitEvents>(
      {"vkCmdWaitEvents"},
      [](Tracker& tracker, Recording& recording, auto count, auto events, auto source, auto destination,
         auto global_count, auto global, auto buffer_count, auto buffers, auto...) {
        for (VkEvent event : std::span(events, count)) {
          addBarriers(tracker, recording, {source, 0, destination, 0, {}, eventId(event)}, {global, global_count},
                      {buffers, buffer_count});
        }
        recording.addDependency(Step::kBarrier);
      });
  hooks.command<PFN_vkCmdWaitEvents2>({"vkCmdWaitEvents2", "vkCmdWaitEvents2KHR"},
                                      [](Tracker& tracker, Recording& recording, auto count, auto events, auto infos) {
                                        for (std::uint32_t index = 0; index < count; ++index) {
                                          addBarriers(tracker, recording, infos[index], eventId(events[index]));
                                        }
                                        recording.addDependency(Step::kBarrier);
                                      });
  hooks.around<PFN_vkGetEventStatus>({"vkGetEventStatus"}, [](Tracker& tracker, auto next, auto device, auto event) {
    const VkResult status = next(device, event);
    if (status == VK_EVENT_SET) {
      const std::lock_guard lock(tracker.mutex);
      tracker.timelines.reached(event);
    }
    return status;
  });
}

Barrier scopesOf(const VkSubpassDependency2& dependency) {
  const auto* newer = layer::findInChain<VkMemoryBarrier2>(dependency.pNext, VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
  return newer != nullptr ? scopesOf(*newer, 0) : scopesOf(dependency, 0);
}

// Whatever stages the inner side of an external dependency names, it covers only the subpass's draws.
Barrier limitedToDraws(Barrier barrier, std::uint64_t Barrier::*inner_stages) {
  barrier.*inner_stages = barrier.*inner_stages != 0 ? VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT : 0;
  return barrier;
}

// Dependencies into and out of a render pass can chain, and so order the dispatches on its two sides.
void addRenderPassHooks(Hooks& hooks) {
  const auto create = [](Tracker& tracker, auto, auto info, auto, auto pass) {
    std::vector<Barrier> barriers;
    for (const auto& dependency : std::span(info->pDependencies, info->dependencyCount)) {
      if (dependency.srcSubpass == VK_SUBPASS_EXTERNAL) {
        barriers.insert(barriers.begin(), limitedToDraws(scopesOf(dependency), &Barrier::destination_stages));
      } else if (dependency.dstSubpass == VK_SUBPASS_EXTERNAL) {
        barriers.push_back(limitedToDraws(scopesOf(dependency), &Barrier::source_stages));
      }
    }
    tracker.pass_dependencies[*pass] = std::move(barriers);
  };
  hooks.after<PFN_vkCreateRenderPass>({"vkCreateRenderPass"}, create);
  hooks.after<PFN_vkCreateRenderPass2>({"vkCreateRenderPass2", "vkCreateRenderPass2KHR"}, create);
  hooks.before<PFN_vkDestroyRenderPass>(
      {"vkDestroyRenderPass"}, [](Tracker& tracker, auto, auto pass, auto) { tracker.pass_dependencies.erase(pass); });
  const auto begin = [](Tracker& tracker, Recording& recording, auto info, auto) {
    const std::lock_guard lock(tracker.mutex);
    for (const Barrier& barrier : lookUp(tracker.pass_dependencies, info->renderPass)) {
      recording.addBarrier(barrier);
      recording.addDependency(Step::kBarrier);
    }
  };
  hooks.command<PFN_vkCmdBeginRenderPass>({"vkCmdBeginRenderPass"}, begin);
  hooks.command<PFN_vkCmdBeginRenderPass2>({"vkCmdBeginRenderPass2", "vkCmdBeginRenderPass2KHR"}, begin);
}

void addFenceHooks(Hooks& hooks) {
  const auto submit = [](Tracker& tracker, auto queue, auto, auto, auto fence) {
    tracker.timelines.signal(queue, fence);
  };
  hooks.before<PFN_vkQueueSubmit>({"vkQueueSubmit"}, submit);
  hooks.before<PFN_vkQueueSubmit2>({"vkQueueSubmit2", "vkQueueSubmit2KHR"}, submit);
  hooks.before<PFN_vkDestroyFence>(
      {"vkDestroyFence"}, [](Tracker& tracker, auto, auto fence, auto) { tracker.timelines.forgetFence(fence); });
  hooks.after<PFN_vkGetFenceStatus>({"vkGetFenceStatus"},
                                    [](Tracker& tracker, auto, auto fence) { tracker.timelines.reached(fence); });
  hooks.after<PFN_vkWaitForFences>(
      {"vkWaitForFences"}, [](Tracker& tracker, auto device, auto count, auto fences, auto wait_for_all, auto) {
        for (VkFence fence : std::span(fences, count)) {
          if (wait_for_all || count == 1 || tracker.driver.vkGetFenceStatus(device, fence) == VK_SUCCESS) {
            tracker.timelines.reached(fence);
          }
        }
      });
  hooks.after<PFN_vkQueueWaitIdle>({"vkQueueWaitIdle"},
                                   [](Tracker& tracker, auto queue) { tracker.timelines.reachedIdle(queue); });
  hooks.after<PFN_vkDeviceWaitIdle>({"vkDeviceWaitIdle"},
                                    [](Tracker& tracker, auto) { tracker.timelines.reachedIdle(); });
}

void noteSemaphoreWait(Tracker& tracker, const VkSemaphoreWaitInfo& info) {
  const Driver& driver = tracker.driver;
  const auto read_value = driver.vkGetSemaphoreCounterValueKHR != nullptr ? driver.vkGetSemaphoreCounterValueKHR
                                                                          : driver.vkGetSemaphoreCounterValue;
  for (std::uint32_t index = 0; index < info.semaphoreCount; ++index) {
    std::uint64_t value = info.pValues[index];
    if ((info.flags & VK_SEMAPHORE_WAIT_ANY_BIT) == 0 ||
        read_value(driver.device, info.pSemaphores[index], &value) == VK_SUCCESS) {
      tracker.timelines.reached(info.pSemaphores[index], std::min(value, info.pValues[index]));
    }
  }
}

// A sparse binding runs no command, but may be a link between two semaphores.
void noteSparseBinding(Tracker& tracker, VkQueue queue, const VkBindSparseInfo& info) {
  const layer::Semaphores semaphores = layer::semaphoresOf(info);
  for (const layer::SemaphoreUse& use : semaphores.waits) {
    tracker.timelines.wait(queue, use);
  }
  for (const layer::SemaphoreUse& use : semaphores.signals) {
    tracker.timelines.signal(queue, use);
  }
}

void addSemaphoreHooks(Hooks& hooks) {
  hooks.before<PFN_vkQueueBindSparse>({"vkQueueBindSparse"},
                                      [](Tracker& tracker, auto queue, auto count, auto infos, auto fence) {
                                        for (const VkBindSparseInfo& info : std::span(infos, count)) {
                                          noteSparseBinding(tracker, queue, info);
                                        }
                                        tracker.timelines.signal(queue, fence);
                                      });
  hooks.after<PFN_vkCreateSemaphore>({"vkCreateSemaphore"},
                                     [](Tracker& tracker, auto, auto info, auto, auto semaphore) {
                                       tracker.timelines.addSemaphore(*semaphore, *info);
                                     });
  hooks.after<PFN_vkImportSemaphoreFdKHR>({"vkImportSemaphoreFdKHR"}, [](Tracker& tracker, auto, auto info) {
    tracker.timelines.shareSemaphore(info->semaphore);
  });
  hooks.before<PFN_vkDestroySemaphore>({"vkDestroySemaphore"}, [](Tracker& tracker, auto, auto semaphore, auto) {
    tracker.timelines.forgetSemaphore(semaphore);
  });
  hooks.before<PFN_vkSignalSemaphore>({"vkSignalSemaphore", "vkSignalSemaphoreKHR"},
                                      [](Tracker& tracker, auto, auto info) {
                                        tracker.timelines.signal(VK_NULL_HANDLE, {info->semaphore, info->value});
                                      });
  hooks.after<PFN_vkGetSemaphoreCounterValue>(
      {"vkGetSemaphoreCounterValue", "vkGetSemaphoreCounterValueKHR"},
      [](Tracker& tracker, auto, auto semaphore, auto value) { tracker.timelines.reached(semaphore, *value); });
  hooks.after<PFN_vkWaitSemaphores>({"vkWaitSemaphores", "vkWaitSemaphoresKHR"},
                                    [](Tracker& tracker, auto, auto info, auto) { noteSemaphoreWait(tracker, *info); });
}

}  // namespace

void addSyncHooks(Hooks& hooks) {
  addBarrierHooks(hooks);
  addEventHooks(hooks);
  addRenderPassHooks(hooks);
  addFenceHooks(hooks);
  addSemaphoreHooks(hooks);
}

}  // namespace rollscope::hazards
