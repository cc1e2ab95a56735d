#include "core/analysis/kernels/pending_accesses.h"

#include <algorithm>

namespace rollscope::races {
namespace {

constexpr std::size_t kMostPending = 4096;
constexpr std::size_t kMostSignals = 256;

// VkPipelineStageFlagBits2 and VkAccessFlagBits2.
constexpr std::uint64_t kVkTopOfPipe = 0x1;
constexpr std::uint64_t kVkDrawIndirect = 0x2;
constexpr std::uint64_t kVkComputeShader = 0x800;
constexpr std::uint64_t kVkTransfers = 0x1000 | 0xF'0000'0000;
constexpr std::uint64_t kVkBottomOfPipe = 0x2000;
constexpr std::uint64_t kVkHost = 0x4000;
constexpr std::uint64_t kVkAllGraphics = 0x8000;
constexpr std::uint64_t kVkAllCommands = 0x10000;
constexpr std::uint64_t kVkMemoryRead = 0x8000;
constexpr std::uint64_t kVkMemoryWrite = 0x10000;

// Graphics and the rest count as one stage.
enum Stage : std::uint8_t { kIndirect = 1, kCompute = 2, kTransfer = 4, kOther = 8, kAll = 15 };

struct KindTraits {
  AccessKind kind;
  Stage stage;
  std::uint64_t vulkan_access;
};

constexpr KindTraits kKindTraits[] = {
    {kStorageRead, kCompute, kVkMemoryRead | 0x20 | 0x2'0000'0000},    // SHADER_READ, SHADER_STORAGE_READ
    {kStorageWrite, kCompute, kVkMemoryWrite | 0x40 | 0x4'0000'0000},  // SHADER_WRITE, SHADER_STORAGE_WRITE
    {kUniformRead, kCompute, kVkMemoryRead | 0x8 | 0x20},  // UNIFORM_READ; older specifications let SHADER_READ do
    {kTransferRead, kTransfer, kVkMemoryRead | 0x800},
    {kTransferWrite, kTransfer, kVkMemoryWrite | 0x1000},
    {kArgumentRead, kIndirect, kVkMemoryRead | 0x1},
    {kSampledRead, kCompute, kVkMemoryRead | 0x20 | 0x1'0000'0000},         // SHADER_SAMPLED_READ
    {kDrawRead, kOther, kVkMemoryRead | 0x4 | 0x8 | 0x20 | 0x3'0000'0000},  // VERTEX_ATTRIBUTE_READ, and any shader's
};

// Memory dependencies cover only the stages that a mask names.
std::uint8_t namedStages(std::uint64_t mask) {
  constexpr std::uint64_t kKnown =
      kVkTopOfPipe | kVkDrawIndirect | kVkComputeShader | kVkTransfers | kVkBottomOfPipe | kVkHost;
  const auto stage_if = [mask](std::uint64_t bits, Stage stage) { return (mask & bits) != 0 ? stage : Stage{}; };
  return stage_if(kVkAllCommands, kAll) | stage_if(kVkDrawIndirect | kVkAllGraphics, kIndirect) |
         stage_if(kVkComputeShader, kCompute) | stage_if(kVkTransfers, kTransfer) | stage_if(~kKnown, kOther);
}

// Execution dependencies also cover the stages logically before a source and after a destination. So the bottom of the
// pipe is every stage as a source and none as a destination, and the top is the reverse.
std::uint8_t sourceStages(std::uint64_t mask) {
  const std::uint8_t stages = (mask & kVkBottomOfPipe) != 0 ? std::uint8_t{kAll} : namedStages(mask);
  return stages | ((stages & (kCompute | kOther)) != 0 ? kIndirect : 0);
}

std::uint8_t destinationStages(std::uint64_t mask) {
  const std::uint8_t stages = (mask & kVkTopOfPipe) != 0 ? std::uint8_t{kAll} : namedStages(mask);
  return stages | ((stages & kIndirect) != 0 ? kCompute | kOther : 0);
}

std::uint8_t kindsInScope(std::uint64_t vulkan_stages, std::uint64_t vulkan_access) {
  const std::uint8_t stages = namedStages(vulkan_stages);
  std::uint8_t kinds = 0;
  for (const KindTraits& traits : kKindTraits) {
    kinds |= (stages & traits.stage) != 0 && (vulkan_access & traits.vulkan_access) != 0 ? traits.kind : 0;
  }
  return kinds;
}

Stage stageOf(const Access& access) {
  if ((access.kinds & (kTransferRead | kTransferWrite)) != 0) {
    return kTransfer;
  }
  if (access.kinds == kDrawRead) {
    return kOther;
  }
  return (access.kinds & kArgumentRead) != 0 ? kIndirect : kCompute;
}

constexpr std::uint8_t kWritingKinds = kStorageWrite | kTransferWrite;
constexpr std::uint8_t kEveryKind = 0xFF;

}  // namespace

PendingAccesses::Order PendingAccesses::Pending::orderOn(std::uint64_t queue) const {
  const auto found =
      std::find_if(orders.begin(), orders.end(), [&](const Order& order) { return order.queue == queue; });
  return found == orders.end() ? Order{queue} : *found;
}

void PendingAccesses::Pending::addOrder(const Order& added) {
  for (Order& order : orders) {
    if (order.queue == added.queue) {
      order.stages |= added.stages;
      order.visible_to |= added.visible_to;
      return;
    }
  }
  orders.push_back(added);
}

bool PendingAccesses::Pending::precedes(std::uint64_t queue, std::uint64_t vulkan_stages) const {
  const std::uint8_t own_stage = access.queue == queue ? stageOf(access) : 0;
  return ((own_stage | orderOn(queue).stages) & sourceStages(vulkan_stages)) != 0;
}

bool PendingAccesses::Pending::precedesSignal(std::uint64_t timeline, std::uint64_t value) const {
  return std::any_of(signals.begin(), signals.end(),
                     [&](const Signal& signal) { return signal.timeline == timeline && signal.value <= value; });
}

const Access* PendingAccesses::conflictWith(const Access& access) const {
  const auto conflicts = [&](const Pending& earlier) {
    const Access& other = earlier.access;
    if (!other.range.overlaps(access.range) || !(other.writes() || access.writes()) || !(other.event || access.event)) {
      return false;
    }
    // A later read needs the write to be visible. A later write only needs it out of the caches.
    const Order order = earlier.orderOn(access.queue);
    const bool sees_write = earlier.available && (access.kinds & ~kWritingKinds & ~order.visible_to) == 0;
    return (order.stages & stageOf(access)) == 0 || (other.writes() && !sees_write);
  };
  const auto found = std::find_if(pending_.rbegin(), pending_.rend(), conflicts);
  return found == pending_.rend() ? nullptr : &found->access;
}

void PendingAccesses::splitAt(std::uint64_t memory, std::uint64_t offset) {
  for (std::size_t index = 0; index < pending_.size() && pending_.size() < 2 * kMostPending; ++index) {
    MemoryRange& range = pending_[index].access.range;
    if (range.memory == memory && range.begin < offset && offset < range.end) {
      Pending rest = pending_[index];
      rest.access.range.begin = offset;
      range.end = offset;
      pending_.insert(pending_.begin() + static_cast<std::ptrdiff_t>(++index), std::move(rest));
    }
  }
}

// A write takes the place of all that it covers. A read does so for earlier reads of its queue and stage,
// since whatever waits for it waits for them.
void PendingAccesses::add(const Access& access) {
  const MemoryRange& range = access.range;
  if (access.writes()) {
    splitAt(range.memory, range.begin);
    splitAt(range.memory, range.end);
  }
  std::erase_if(pending_, [&](const Pending& earlier) {
    const Access& other = earlier.access;
    return other.range.memory == range.memory && range.begin <= other.range.begin && other.range.end <= range.end &&
           (access.writes() || (other.kinds == access.kinds && other.queue == access.queue));
  });
  pending_.push_back({access});
  if (pending_.size() > kMostPending) {
    const auto kept = pending_.end() - kMostPending * 3 / 4;
    overflowed_ |= std::any_of(pending_.begin(), kept, [](const Pending& old) { return old.orders.empty(); });
    pending_.erase(pending_.begin(), kept);
  }
}

void PendingAccesses::applyBarriers(std::uint64_t queue, const hazards::Commands& commands,
                                    const hazards::Dependency& dependency) {
  for (const hazards::Barrier& barrier : dependency.barriers) {
    if (const MemoryRange range = memoryOf(commands, barrier.range); !range.empty()) {
      splitAt(range.memory, range.begin);
      splitAt(range.memory, range.end);
    }
  }
  for (Pending& pending : pending_) {
    // The barriers of one command do not chain with each other.
    Order added{queue};
    bool available = pending.available;
    for (const hazards::Barrier& barrier : dependency.barriers) {
      if (!(barrier.event != 0 ? pending.precedesSignal(barrier.event, 0)
                               : pending.precedes(queue, barrier.source_stages))) {
        continue;
      }
      added.stages |= destinationStages(barrier.destination_stages);
      const bool is_covered =
          barrier.range.size_bytes == 0 || memoryOf(commands, barrier.range).overlaps(pending.access.range);
      const bool is_flushed =
          (kindsInScope(barrier.source_stages, barrier.source_access) & pending.access.kinds & kWritingKinds) != 0;
      if (is_covered && (pending.available || is_flushed)) {
        available = true;
        added.visible_to |= kindsInScope(barrier.destination_stages, barrier.destination_access);
      }
    }
    pending.available = available;
    if (added.stages != 0) {
      pending.addOrder(added);
    }
  }
}

void PendingAccesses::signal(std::uint64_t queue, std::uint64_t vulkan_stages, const Signal& signal) {
  for (Pending& pending : pending_) {
    if (pending.precedes(queue, vulkan_stages) && !pending.precedesSignal(signal.timeline, signal.value)) {
      if (pending.signals.size() == kMostSignals) {
        pending.signals.erase(pending.signals.begin() + kMostSignals / 2);
      }
      pending.signals.push_back(signal);
    }
  }
}

void PendingAccesses::setEvent(std::uint64_t queue, const hazards::Dependency& dependency) {
  for (const hazards::Barrier& barrier : dependency.barriers) {
    signal(queue, barrier.source_stages, {barrier.event});
  }
}

void PendingAccesses::apply(const hazards::Sync& sync) {
  switch (sync.kind) {
    case hazards::SyncKind::kSignal:
      signal(sync.queue, sync.stages, {sync.timeline, sync.value});
      break;
    case hazards::SyncKind::kWait:
    case hazards::SyncKind::kEarlyWait:
      // A wait's stages limit only what it holds back: it makes writes visible to every access.
      for (Pending& pending : pending_) {
        if (pending.precedesSignal(sync.timeline, sync.value)) {
          pending.available = true;
          pending.addOrder({sync.queue, destinationStages(sync.stages), kEveryKind});
        }
      }
      break;
    case hazards::SyncKind::kHostWait:
      std::erase_if(pending_,
                    [&](const Pending& pending) { return pending.precedesSignal(sync.timeline, sync.value); });
      break;
    case hazards::SyncKind::kDeviceIdle:
      pending_.clear();
      break;
  }
}

}  // namespace rollscope::races
