// Sees the host touch mapped memory that work in flight uses, with the processor's hardware watchpoints. They only
// count: no page is protected and no signal is raised, so the program runs as it would unwatched. They are few, so
// what is copied from memory that the device cannot have changed is instead compared with its contents at submission.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "capture_format/rscap/hazards.h"

namespace rollscope::layer {

// The first byte of each range that one execution uses.
struct WatchedBytes {
  struct Byte {
    hazards::HostAccess access;
    std::uint64_t copied_bytes = 0;      // from here on, if the execution does nothing else with them
    int counter = -1;                    // a file descriptor, while it is watched
    std::vector<std::uint8_t> contents;  // while those are compared instead
  };

  VkQueue queue = VK_NULL_HANDLE;
  std::uint64_t earlier_signals = 0;  // of the queue, which say nothing of this execution
  std::vector<Byte> bytes;
  hazards::HostWatch record{.chosen = true};
  bool is_over = false;
};

// Watches the thread that submits or maps. Not thread-safe.
class HostWatcher {
 public:
  HostWatcher() = default;
  HostWatcher(const HostWatcher&) = delete;
  HostWatcher& operator=(const HostWatcher&) = delete;
  ~HostWatcher();

  void map(std::uint64_t memory, const void* pointer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes);
  void unmap(std::uint64_t memory);
  void forget(std::uint64_t memory) { device_written_.erase(memory); }
  // From now on a change in this allocation need not be the host's.
  void expectDeviceWrites(std::uint64_t memory);
  // For the destinations of its transfers, before it is submitted.
  void expectDeviceWrites(const hazards::Commands& commands);

  // Before the submission, so that no wait for it can be missed. Watching starts with arm().
  std::shared_ptr<WatchedBytes> add(VkQueue queue, std::uint64_t earlier_signals, const hazards::Commands& commands);
  void arm(WatchedBytes& watched);
  void end(WatchedBytes& watched);
  // The host has seen this signal of this queue, or with no queue anything else that may follow the work.
  void endAll(VkQueue queue = VK_NULL_HANDLE, std::uint64_t signal = 0);
  // The host has only now let work start, so what it did before was in time.
  void forgive();

 private:
  struct Mapping {
    const std::uint8_t* address;
    VkDeviceSize offset_bytes;
    VkDeviceSize size_bytes;
  };

  // Null unless so many bytes are mapped there.
  const std::uint8_t* addressOf(const hazards::HostAccess& place, std::uint64_t size_bytes) const;
  void stop(WatchedBytes& watched, WatchedBytes::Byte& byte) const;

  std::unordered_map<std::uint64_t, Mapping> mappings_;
  std::unordered_set<std::uint64_t> device_written_;
  std::vector<std::shared_ptr<WatchedBytes>> open_;
};

}  // namespace rollscope::layer
