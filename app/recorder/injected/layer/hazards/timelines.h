// Notes what orders work between command buffers, queues and the host.
#pragma once

#include <memory>
#include <optional>
#include <random>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hazards/host_watcher.h"
#include "app/recorder/injected/layer/semaphores.h"
#include "capture_format/rscap/hazards.h"

namespace rollscope::layer {

// The id under which an event appears in barriers and syncs.
std::uint64_t eventId(VkEvent event);

// Logs semaphores, fences and waits for idle as signals of, and waits for, rising values. Not thread-safe.
class Timelines {
 public:
  // Until this is called, values are followed but nothing is logged.
  void startLog() { logging_ = true; }
  // Numbers an execution, and gives it the log so far. Empty until there is a log: a program that dispatches nothing
  // has nothing to judge.
  std::optional<hazards::Execution> beginExecution(VkQueue queue);

  void addSemaphore(VkSemaphore semaphore, const VkSemaphoreCreateInfo& info);
  void shareSemaphore(VkSemaphore semaphore) { semaphores_[semaphore].external = true; }
  void forgetSemaphore(VkSemaphore semaphore) { semaphores_.erase(semaphore); }
  void forgetFence(VkFence fence) { fences_.erase(fence); }

  // `queue` is null for the host.
  void signal(VkQueue queue, std::span<const SemaphoreUse> uses);
  void wait(VkQueue queue, std::span<const SemaphoreUse> uses);
  void signal(VkQueue queue, VkFence fence);

  // The host has seen that something is finished.
  void reached(VkSemaphore semaphore, std::uint64_t value) { reach(semaphores_[semaphore], value, VK_NULL_HANDLE); }
  void reached(VkFence fence);
  void reached(VkEvent event);
  void reachedIdle(VkQueue queue);
  void reachedIdle();

  // Lasts until the host may have seen the execution finish.
  std::shared_ptr<WatchedBytes> watchHost(VkQueue queue, const hazards::Commands& commands) {
    return host.add(queue, queueTimeline(queue).signalled, commands);
  }

  HostWatcher host;

 private:
  struct Timeline {
    std::uint64_t id = 0;
    std::uint64_t signalled = 0;
    std::uint64_t reached = 0;
    bool counted_by_program = false;
    bool external = false;
  };

  Timeline& queueTimeline(VkQueue queue);
  std::uint64_t queueId(VkQueue queue) { return queueTimeline(queue).id; }
  std::uint64_t signalQueue(VkQueue queue);
  // `queue` is the one whose timeline it is, if any.
  void reach(Timeline& timeline, std::uint64_t value, VkQueue queue);
  void log(const hazards::Sync& sync);

  std::uint64_t device_id_ = std::random_device()();
  std::uint64_t executions_ = 0;
  bool logging_ = false;
  std::vector<hazards::Sync> log_;
  std::uint64_t last_id_ = 0;
  std::unordered_map<VkQueue, Timeline> queues_;
  std::unordered_map<VkSemaphore, Timeline> semaphores_;
  std::unordered_map<VkFence, std::pair<VkQueue, std::uint64_t>> fences_;
};

}  // namespace rollscope::layer
