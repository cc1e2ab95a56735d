#pragma once

#include <span>
#include <unordered_map>
#include <utility>

#include "app/recorder/injected/layer/addon.h"
#include "capture_format/rscap/hazards.h"

namespace rollscope::hazards {

// The id under which an event appears in barriers and syncs.
std::uint64_t eventId(VkEvent event);

// Logs semaphores, fences and waits for idle as signals of, and waits for, rising values. Not thread-safe.
class Timelines {
 public:
  // Until this is called, values are followed but nothing is logged.
  void startLog() { logging_ = true; }
  bool logging() const { return logging_; }
  std::vector<Sync> takeLog() { return std::exchange(log_, {}); }

  std::uint64_t queueId(VkQueue queue) { return queueTimeline(queue).id; }

  void addSemaphore(VkSemaphore semaphore, const VkSemaphoreCreateInfo& info);
  void shareSemaphore(VkSemaphore semaphore) { semaphores_[semaphore].external = true; }
  void forgetSemaphore(VkSemaphore semaphore) { semaphores_.erase(semaphore); }
  void forgetFence(VkFence fence) { fences_.erase(fence); }

  // `queue` is null for the host.
  void signal(VkQueue queue, const layer::SemaphoreUse& use);
  void wait(VkQueue queue, const layer::SemaphoreUse& use);
  void signal(VkQueue queue, VkFence fence);

  // The host has seen that something is finished.
  void reached(VkSemaphore semaphore, std::uint64_t value) { reach(semaphores_[semaphore], value); }
  void reached(VkFence fence);
  void reached(VkEvent event);
  void reachedIdle(VkQueue queue);
  void reachedIdle() { log({SyncKind::kDeviceIdle}); }

 private:
  struct Timeline {
    std::uint64_t id = 0;
    std::uint64_t signalled = 0;
    std::uint64_t reached = 0;
    bool counted_by_program = false;
    bool external = false;
  };

  Timeline& queueTimeline(VkQueue queue);
  std::uint64_t signalQueue(VkQueue queue);
  void reach(Timeline& timeline, std::uint64_t value);
  void log(const Sync& sync);

  bool logging_ = false;
  std::vector<Sync> log_;
  std::uint64_t last_id_ = 0;
  std::unordered_map<VkQueue, Timeline> queues_;
  std::unordered_map<VkSemaphore, Timeline> semaphores_;
  std::unordered_map<VkFence, std::pair<VkQueue, std::uint64_t>> fences_;
};

}  // namespace rollscope::hazards
