// The accesses to memory that no barrier has yet ordered.
#pragma once

#include <optional>

#include "core/analysis/kernels/executions.h"

namespace rollscope::races {

// Ways to reach a buffer that barriers tell apart, as bits.
enum AccessKind : std::uint8_t {
  kStorageRead = 1,
  kStorageWrite = 2,
  kUniformRead = 4,
  kTransferRead = 8,
  kTransferWrite = 16,
  kArgumentRead = 32,
  kSampledRead = 64,
  kDrawRead = 128,
};

struct Access {
  MemoryRange range;
  std::uint8_t kinds = 0;  // all of one pipeline stage
  std::uint64_t queue = 0;
  // Of the dispatch that makes it. A transfer or a draw has none.
  std::optional<EventIndex> event;
  PipelineId pipeline = 0;
  std::size_t binding = 0;

  bool writes() const { return (kinds & (kStorageWrite | kTransferWrite)) != 0; }
  bool reads() const { return (kinds & ~(kStorageWrite | kTransferWrite)) != 0; }
};

// The accesses of one device that later ones may still conflict with, and how far Vulkan's execution and
// memory dependencies have ordered each. Every call costs time in proportion to their number.
class PendingAccesses {
 public:
  // The latest access that `access` conflicts with and is not ordered after. One of them must be a dispatch's.
  const Access* conflictWith(const Access& access) const;
  void add(const Access& access);

  void applyBarriers(std::uint64_t queue, const hazards::Commands& commands, const hazards::Dependency& dependency);
  void setEvent(std::uint64_t queue, const hazards::Dependency& dependency);
  void apply(const hazards::Sync& sync);

  // True if so many piled up that one with no barrier after it had to be dropped.
  bool hasOverflowed() const { return overflowed_; }

 private:
  struct Order {
    std::uint64_t queue = 0;
    std::uint8_t stages = 0;      // those that wait for the access
    std::uint8_t visible_to = 0;  // kinds of access
  };
  struct Signal {
    std::uint64_t timeline = 0;
    std::uint64_t value = 0;  // the first that follows the access
  };
  struct Pending {
    Access access;
    bool available = false;
    std::vector<Order> orders;
    std::vector<Signal> signals;

    Order orderOn(std::uint64_t queue) const;
    void addOrder(const Order& added);
    bool precedes(std::uint64_t queue, std::uint64_t vulkan_stages) const;
    bool precedesSignal(std::uint64_t timeline, std::uint64_t value) const;
  };

  void splitAt(std::uint64_t memory, std::uint64_t offset);
  void signal(std::uint64_t queue, std::uint64_t vulkan_stages, const Signal& signal);

  std::vector<Pending> pending_;  // the oldest first
  bool overflowed_ = false;
};

}  // namespace rollscope::races
