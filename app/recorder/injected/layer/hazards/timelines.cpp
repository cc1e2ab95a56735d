#include "app/recorder/injected/layer/hazards/timelines.h"

#include <algorithm>
#include <bit>

namespace rollscope::layer {

// Other ids count up from 1, and so may handles.
std::uint64_t eventId(VkEvent event) { return std::bit_cast<std::uint64_t>(event) | std::uint64_t{1} << 63; }

void Timelines::log(const hazards::Sync& sync) {
  if (logging_) {
    log_.push_back(sync);
  }
}

std::optional<hazards::Execution> Timelines::beginExecution(VkQueue queue) {
  if (!logging_) {
    return std::nullopt;
  }
  return hazards::Execution{device_id_, executions_++, queueId(queue), std::exchange(log_, {})};
}

Timelines::Timeline& Timelines::queueTimeline(VkQueue queue) {
  Timeline& timeline = queues_[queue];
  if (timeline.id == 0) {
    timeline.id = ++last_id_;
  }
  return timeline;
}

void Timelines::addSemaphore(VkSemaphore semaphore, const VkSemaphoreCreateInfo& info) {
  const auto* type = findInChain<VkSemaphoreTypeCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  const auto* exported =
      findInChain<VkExportSemaphoreCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
  const bool counted = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  const std::uint64_t start = counted ? type->initialValue : 0;
  semaphores_[semaphore] = {++last_id_, start, start, counted, exported != nullptr && exported->handleTypes != 0};
}

void Timelines::signal(VkQueue queue, std::span<const SemaphoreUse> uses) {
  for (const SemaphoreUse& use : uses) {
    Timeline& timeline = semaphores_[use.semaphore];
    const std::uint64_t value = timeline.counted_by_program ? use.value : timeline.signalled + 1;
    timeline.signalled = std::max(timeline.signalled, value);
    log({hazards::SyncKind::kSignal, queue == VK_NULL_HANDLE ? 0 : queueId(queue), timeline.id, value, use.stages});
  }
}

void Timelines::wait(VkQueue queue, std::span<const SemaphoreUse> uses) {
  for (const SemaphoreUse& use : uses) {
    const Timeline& timeline = semaphores_[use.semaphore];
    if (timeline.external) {
      // Another process or API signals it, perhaps after waiting for any of this device's work.
      reachedIdle();
      continue;
    }
    const std::uint64_t value = timeline.counted_by_program ? use.value : timeline.signalled;
    log({value > timeline.signalled ? hazards::SyncKind::kEarlyWait : hazards::SyncKind::kWait, queueId(queue),
         timeline.id, value, use.stages});
  }
}

std::uint64_t Timelines::signalQueue(VkQueue queue) {
  Timeline& timeline = queueTimeline(queue);
  log({hazards::SyncKind::kSignal, timeline.id, timeline.id, ++timeline.signalled,
       VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
  return timeline.signalled;
}

void Timelines::signal(VkQueue queue, VkFence fence) {
  if (fence != VK_NULL_HANDLE) {
    fences_[fence] = {queue, signalQueue(queue)};
  }
}

void Timelines::reach(Timeline& timeline, std::uint64_t value, VkQueue queue) {
  if (value > timeline.reached) {
    host.endAll(queue, value);
    timeline.reached = value;
    log({hazards::SyncKind::kHostWait, 0, timeline.id, value});
  }
}

void Timelines::reached(VkFence fence) {
  if (const auto found = fences_.find(fence); found != fences_.end()) {
    reach(queueTimeline(found->second.first), found->second.second, found->second.first);
  }
}

void Timelines::reached(VkEvent event) {
  host.endAll();
  if (log_.empty() || log_.back().timeline != eventId(event)) {
    log({hazards::SyncKind::kHostWait, 0, eventId(event)});
  }
}

void Timelines::reachedIdle(VkQueue queue) { reach(queueTimeline(queue), signalQueue(queue), queue); }

void Timelines::reachedIdle() {
  host.endAll();
  log({hazards::SyncKind::kDeviceIdle});
}

}  // namespace rollscope::layer
