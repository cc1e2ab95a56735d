// The layer's side of a queue, and the command buffers that it submits there for itself.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "app/recorder/injected/layer/device.h"

namespace rollscope::layer {

// A command buffer of the layer's own, for resetting queries or copying their results.
struct Chore {
  VkCommandBuffer buffer;
  VkFence fence;
};

// One of the program's queues. The layer only records and submits chores during the program's own calls on it.
class Queue {
 public:
  using Map = HandleMap<VkQueue, Queue>;

  Queue(Device& device, VkQueue handle, std::uint32_t family, std::uint32_t index)
      : device_(device), handle_(handle), family_(family), index_(index) {}

  static Queue& of(VkQueue handle) { return Map::of(handle); }

  Device& device() const { return device_; }
  VkQueue handle() const { return handle_; }
  std::uint32_t family() const { return family_; }
  std::uint32_t index() const { return index_; }
  const VkQueueFamilyProperties& properties() const { return device_.queueFamily(family_); }

  // Null if the device is out of memory.
  Chore* beginChore();
  bool submit(const Chore& chore) const;
  void giveBack(const std::vector<Chore*>& chores) { chores_.giveBack(chores); }

  std::atomic<rscap::StringId> name = 0;
  std::mutex mutex;  // for the labels and chores: with VK_KHR_internally_synchronized_queues, threads share a queue
  std::vector<rscap::StringId> labels;  // of the queue itself, the outermost first

  // For the collecting thread. A label may open in one command buffer and close in a later one.
  rscap::QueueId id = 0;
  std::vector<rscap::StringId> command_labels;

 private:
  Device& device_;
  VkQueue handle_;
  std::uint32_t family_;
  std::uint32_t index_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  FreeList<Chore> chores_;
};

}  // namespace rollscope::layer
