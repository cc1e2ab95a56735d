#include "app/recorder/injected/layer/hazards/hooks.h"
#include "app/recorder/injected/layer/newer_vulkan.h"

namespace rollscope::hazards {
namespace {

const std::shared_ptr<DescriptorSet>& findSet(Tracker& tracker, Recording& recording, VkDescriptorSet handle) {
  Recent<KnownSet>& recent = recording.recentSets();
  if (const KnownSet* known = recent.find([&](const KnownSet& other) { return other.handle == handle; })) {
    return known->set;
  }
  const std::lock_guard lock(tracker.mutex);
  return (recent.add() = {handle, tracker.descriptors.findSet(handle)}).set;
}

void bindSets(Tracker& tracker, Recording& recording, std::uint32_t first_set, std::span<const VkDescriptorSet> sets,
              std::span<const std::uint32_t> dynamic_offsets) {
  for (VkDescriptorSet set : sets) {
    dynamic_offsets = bindSet(recording.sets(), first_set++, findSet(tracker, recording, set), dynamic_offsets);
  }
}

void addBindingHooks(Hooks& hooks) {
  hooks.command<PFN_vkCmdBindPipeline>({"vkCmdBindPipeline"},
                                       [](Tracker& tracker, Recording& recording, auto point, auto pipeline) {
                                         if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
                                           const std::lock_guard lock(tracker.mutex);
                                           recording.bindPipeline(lookUp(tracker.pipelines, pipeline));
                                         }
                                       });
  hooks.command<PFN_vkCmdBindDescriptorSets>(
      {"vkCmdBindDescriptorSets"}, [](Tracker& tracker, Recording& recording, auto point, auto, auto first_set,
                                      auto count, auto sets, auto offset_count, auto offsets) {
        if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
          bindSets(tracker, recording, first_set, {sets, count}, {offsets, offset_count});
        }
      });
  hooks.command<PFN_vkCmdPushDescriptorSetKHR>(
      {"vkCmdPushDescriptorSet", "vkCmdPushDescriptorSetKHR"},
      [](Tracker& tracker, Recording& recording, auto point, auto layout, auto set, auto count, auto writes) {
        if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
          const std::lock_guard lock(tracker.mutex);
          tracker.descriptors.push(recording.sets(), layout, set, {writes, count});
        }
      });
  hooks.command<PFN_vkCmdPushDescriptorSetWithTemplateKHR>(
      {"vkCmdPushDescriptorSetWithTemplate", "vkCmdPushDescriptorSetWithTemplateKHR"},
      [](Tracker& tracker, Recording& recording, auto update, auto layout, auto set, auto data) {
        const std::lock_guard lock(tracker.mutex);
        tracker.descriptors.push(recording.sets(), layout, set, update, data);
      });
  // Descriptor buffers are opaque, and they replace the bound sets.
  hooks.command<PFN_vkCmdSetDescriptorBufferOffsetsEXT>({"vkCmdSetDescriptorBufferOffsetsEXT"},
                                                        [](Tracker&, Recording& recording, auto point, auto...) {
                                                          if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
                                                            recording.sets().clear();
                                                          }
                                                        });
}

void startLog(Tracker& tracker) {
  const std::lock_guard lock(tracker.mutex);
  tracker.timelines.startLog();
}

// The second generation names stages in place of a bind point.
void addNewerBindingHooks(Hooks& hooks) {
  using layer::Command;
  hooks.command<Command<const layer::BindSetsInfo*>>({"vkCmdBindDescriptorSets2", "vkCmdBindDescriptorSets2KHR"},
                                                     [](Tracker& tracker, Recording& recording, auto info) {
                                                       if ((info->stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
                                                         bindSets(tracker, recording, info->first_set,
                                                                  {info->sets, info->set_count},
                                                                  {info->dynamic_offsets, info->dynamic_offset_count});
                                                       }
                                                     });
  hooks.command<Command<const layer::PushSetInfo*>>(
      {"vkCmdPushDescriptorSet2", "vkCmdPushDescriptorSet2KHR"}, [](Tracker& tracker, Recording& recording, auto info) {
        if ((info->stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
          const std::lock_guard lock(tracker.mutex);
          tracker.descriptors.push(recording.sets(), info->layout, info->set, {info->writes, info->write_count});
        }
      });
  hooks.command<Command<const layer::PushTemplateInfo*>>(
      {"vkCmdPushDescriptorSetWithTemplate2", "vkCmdPushDescriptorSetWithTemplate2KHR"},
      [](Tracker& tracker, Recording& recording, auto info) {
        const std::lock_guard lock(tracker.mutex);
        tracker.descriptors.push(recording.sets(), info->layout, info->set, info->update, info->data);
      });
  hooks.command<Command<const layer::BufferOffsetsInfo*>>({"vkCmdSetDescriptorBufferOffsets2EXT"},
                                                          [](Tracker&, Recording& recording, auto info) {
                                                            if ((info->stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
                                                              recording.sets().clear();
                                                            }
                                                          });
  hooks.command<Command<const void*>>({"vkCmdBindResourceHeapEXT"},
                                      [](Tracker&, Recording& recording, auto) { recording.sets().clear(); });
  hooks.command<layer::PFN_vkCmdBindShadersEXT>(
      {"vkCmdBindShadersEXT"}, [](Tracker& tracker, Recording& recording, auto count, auto stages, auto) {
        if (std::find(stages, stages + count, VK_SHADER_STAGE_COMPUTE_BIT) != stages + count) {
          recording.bindPipeline(nullptr);
          startLog(tracker);
        }
      });
}

void addBareDispatch(const Tracker& tracker, Recording& recording, const std::string& unread_reason) {
  recording.addBareDispatch(unread_reason);
  if (tracker.checks_races) {
    recording.checks().push_back({ShadowPlan(unread_reason)});
  }
}

const Dispatch& addDispatch(Tracker& tracker, Recording& recording, const VkDescriptorBufferInfo& arguments) {
  const Descriptors& descriptors = tracker.descriptors;
  const bool direct = arguments.buffer == VK_NULL_HANDLE;
  if (const Dispatch* repeated = direct ? recording.repeatDispatch(descriptors.updateCount()) : nullptr) {
    return *repeated;
  }
  const std::lock_guard lock(tracker.mutex);
  return recording.addDispatch(
      direct ? BoundRange{} : descriptors.rangeOf(arguments.buffer, arguments.offset, arguments.range),
      descriptors.updateCount());
}

template <typename RecordDispatch>
void dispatch(Tracker& tracker, VkCommandBuffer buffer, const Grid& grid, const VkDescriptorBufferInfo& arguments,
              const RecordDispatch& record_dispatch) {
  Recording& recording = tracker.recordingOf(buffer);
  if (arguments.buffer == VK_NULL_HANDLE && (grid.counts[0] == 0 || grid.counts[1] == 0 || grid.counts[2] == 0)) {
    addBareDispatch(tracker, recording, "");  // no workgroup runs
    record_dispatch();
    return;
  }
  const Dispatch& added = addDispatch(tracker, recording, arguments);
  const ComputePipeline& pipeline = recording.pipeline();
  if (pipeline.bytes_per_cell != 0) {
    tracker.checker->check(buffer, recording, added, grid, record_dispatch);
    return;
  }
  if (tracker.checks_races) {
    const std::string& reason = !tracker.checker                    ? tracker.no_checker_reason
                                : pipeline.unchecked_reason.empty() ? pipeline.shader.unread_reason
                                                                    : pipeline.unchecked_reason;
    recording.checks().push_back({ShadowPlan(reason)});
  }
  record_dispatch();
}

void addDispatchHooks(Hooks& hooks) {
  hooks.around<PFN_vkCmdDispatch>({"vkCmdDispatch"}, [](Tracker& tracker, auto next, auto buffer, auto... counts) {
    dispatch(tracker, buffer, {.counts = {counts...}}, {}, [&] { next(buffer, counts...); });
  });
  hooks.around<PFN_vkCmdDispatchBase>(
      {"vkCmdDispatchBase", "vkCmdDispatchBaseKHR"},
      [](Tracker& tracker, auto next, auto buffer, auto x, auto y, auto z, auto... counts) {
        dispatch(tracker, buffer, {{x, y, z}, {counts...}}, {}, [&] { next(buffer, x, y, z, counts...); });
      });
  hooks.around<PFN_vkCmdDispatchIndirect>(
      {"vkCmdDispatchIndirect"}, [](Tracker& tracker, auto next, auto buffer, auto arguments, auto offset) {
        dispatch(tracker, buffer, {}, {arguments, offset, sizeof(VkDispatchIndirectCommand)},
                 [&] { next(buffer, arguments, offset); });
      });
  // A capture counts these as dispatches, so each needs a step.
  const auto trace_rays = [](Tracker& tracker, Recording& recording, auto...) {
    addBareDispatch(tracker, recording, "ray tracing shaders are not read");
    startLog(tracker);
  };
  hooks.command<PFN_vkCmdTraceRaysKHR>({"vkCmdTraceRaysKHR"}, trace_rays);
  hooks.command<PFN_vkCmdTraceRaysIndirectKHR>({"vkCmdTraceRaysIndirectKHR"}, trace_rays);
  hooks.command<PFN_vkCmdTraceRaysIndirect2KHR>({"vkCmdTraceRaysIndirect2KHR"}, trace_rays);
  hooks.command<PFN_vkCmdExecuteCommands>({"vkCmdExecuteCommands"},
                                          [](Tracker& tracker, Recording& recording, auto count, auto secondaries) {
                                            for (VkCommandBuffer secondary : std::span(secondaries, count)) {
                                              recording.addSecondary(tracker.recordingOf(secondary));
                                            }
                                          });
}

template <typename Copy>
void addCopies(Tracker& tracker, Recording& recording, VkBuffer source, VkBuffer destination,
               std::span<const Copy> copies) {
  const std::lock_guard lock(tracker.mutex);
  for (const Copy& copy : copies) {
    recording.addTransfer(tracker.descriptors.rangeOf(source, copy.srcOffset, copy.size),
                          tracker.descriptors.rangeOf(destination, copy.dstOffset, copy.size));
  }
}

void addTransferHooks(Hooks& hooks) {
  hooks.command<PFN_vkCmdCopyBuffer>({"vkCmdCopyBuffer"}, [](Tracker& tracker, Recording& recording, auto source,
                                                             auto destination, auto count, auto copies) {
    addCopies(tracker, recording, source, destination, std::span(copies, count));
  });
  hooks.command<PFN_vkCmdCopyBuffer2>(
      {"vkCmdCopyBuffer2", "vkCmdCopyBuffer2KHR"}, [](Tracker& tracker, Recording& recording, auto info) {
        addCopies(tracker, recording, info->srcBuffer, info->dstBuffer, std::span(info->pRegions, info->regionCount));
      });
  const auto write = [](Tracker& tracker, Recording& recording, auto buffer, auto offset, auto size, auto) {
    const std::lock_guard lock(tracker.mutex);
    recording.addTransfer({}, tracker.descriptors.rangeOf(buffer, offset, size));
  };
  hooks.command<PFN_vkCmdFillBuffer>({"vkCmdFillBuffer"}, write);
  hooks.command<PFN_vkCmdUpdateBuffer>({"vkCmdUpdateBuffer"}, write);
}

}  // namespace

void addCommandHooks(Hooks& hooks) {
  addBindingHooks(hooks);
  addNewerBindingHooks(hooks);
  addDispatchHooks(hooks);
  addTransferHooks(hooks);
}

}  // namespace rollscope::hazards
