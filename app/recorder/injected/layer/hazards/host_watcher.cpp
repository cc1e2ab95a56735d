#include "app/recorder/injected/layer/hazards/host_watcher.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <utility>

namespace rollscope::layer {
namespace {

// Of one execution. Mapped memory can be very slow to read.
constexpr std::uint64_t kMostComparedBytes = 256 << 10;

// The processor cannot tell a read from a write at one watchpoint.
int openWatchpoint(const std::uint8_t* address, bool counts_reads) {
  perf_event_attr event{};
  event.type = PERF_TYPE_BREAKPOINT;
  event.size = sizeof event;
  event.bp_type = counts_reads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
  event.bp_addr = reinterpret_cast<std::uintptr_t>(address);
  event.bp_len = HW_BREAKPOINT_LEN_1;
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

// Those that the device writes come first, since watchpoints are few.
std::vector<WatchedBytes::Byte> firstBytesOf(const hazards::Commands& commands) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, WatchedBytes::Byte> places;
  const auto add = [&](const hazards::BufferRange& range, bool writes, bool is_copied = false) {
    if (range.size_bytes != 0 && !commands.buffers[range.buffer].image) {
      const hazards::Buffer& buffer = commands.buffers[range.buffer];
      const hazards::HostAccess place{buffer.memory, buffer.memory_offset_bytes + range.offset_bytes};
      const auto [entry, is_new] = places.try_emplace({place.memory, place.offset_bytes}, WatchedBytes::Byte{place});
      WatchedBytes::Byte& byte = entry->second;
      byte.access.may_be_read |= writes;
      byte.copied_bytes =
          is_copied && (is_new || byte.copied_bytes != 0) ? std::max(byte.copied_bytes, range.size_bytes) : 0;
    }
  };
  for (const hazards::Dispatch& dispatch : commands.dispatches) {
    const std::vector<spirv::BufferUse>& uses = commands.shaders[dispatch.shader].summary.buffers;
    for (std::size_t binding = 0; binding < uses.size(); ++binding) {
      if (uses[binding].space == spirv::Space::kBuffer) {
        add(dispatch.ranges[binding], (uses[binding].uses & spirv::kWrite) != 0);
      }
    }
  }
  for (const hazards::Transfer& transfer : commands.transfers) {
    if (transfer.reader == hazards::Reader::kTransfer) {
      add(transfer.source, false, true);
      add(transfer.destination, true);
    }
  }
  std::vector<WatchedBytes::Byte> bytes;
  bytes.reserve(places.size());
  std::uint64_t room_bytes = kMostComparedBytes;
  for (auto& [place, byte] : places) {
    byte.copied_bytes = byte.copied_bytes <= room_bytes ? byte.copied_bytes : 0;
    room_bytes -= byte.copied_bytes;
    bytes.push_back(std::move(byte));
  }
  std::stable_partition(bytes.begin(), bytes.end(),
                        [](const WatchedBytes::Byte& byte) { return byte.access.may_be_read; });
  return bytes;
}

}  // namespace

// The device's memory may be gone by now.
HostWatcher::~HostWatcher() {
  mappings_.clear();
  endAll();
}

const std::uint8_t* HostWatcher::addressOf(const hazards::HostAccess& place, std::uint64_t size_bytes) const {
  const auto found = mappings_.find(place.memory);
  if (found == mappings_.end() || place.offset_bytes < found->second.offset_bytes) {
    return nullptr;
  }
  const std::uint64_t offset_bytes = place.offset_bytes - found->second.offset_bytes;
  return offset_bytes + size_bytes <= found->second.size_bytes ? found->second.address + offset_bytes : nullptr;
}

void HostWatcher::stop(WatchedBytes& watched, WatchedBytes::Byte& byte) const {
  if (byte.counter >= 0) {
    std::uint64_t hits = 0;
    if (read(byte.counter, &hits, sizeof hits) == sizeof hits && hits != 0) {
      watched.record.accesses.push_back(byte.access);
    }
    close(std::exchange(byte.counter, -1));
  }
  const std::vector<std::uint8_t> before = std::exchange(byte.contents, {});
  if (const std::uint8_t* address = before.empty() ? nullptr : addressOf(byte.access, before.size())) {
    const std::vector<std::uint8_t> now(address, address + before.size());
    if (now != before) {
      const std::uint64_t same_bytes = std::mismatch(now.begin(), now.end(), before.begin()).first - now.begin();
      watched.record.accesses.push_back({byte.access.memory, byte.access.offset_bytes + same_bytes});
    }
  }
}

void HostWatcher::map(std::uint64_t memory, const void* pointer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) {
  mappings_[memory] = {static_cast<const std::uint8_t*>(pointer), offset_bytes, size_bytes};
  for (const auto& watched : open_) {
    arm(*watched);
  }
}

void HostWatcher::unmap(std::uint64_t memory) {
  for (const auto& watched : open_) {
    for (WatchedBytes::Byte& byte : watched->bytes) {
      if (byte.access.memory == memory) {
        stop(*watched, byte);
      }
    }
  }
  mappings_.erase(memory);
}

void HostWatcher::expectDeviceWrites(std::uint64_t memory) {
  if (!device_written_.insert(memory).second) {
    return;
  }
  for (const auto& watched : open_) {
    for (WatchedBytes::Byte& byte : watched->bytes) {
      if (byte.access.memory == memory && !byte.contents.empty()) {
        stop(*watched, byte);
        arm(*watched);
      }
    }
  }
}

void HostWatcher::expectDeviceWrites(const hazards::Commands& commands) {
  for (const hazards::Transfer& transfer : commands.transfers) {
    if (transfer.destination.size_bytes != 0 && !commands.buffers[transfer.destination.buffer].image) {
      expectDeviceWrites(commands.buffers[transfer.destination.buffer].memory);
    }
  }
}

std::shared_ptr<WatchedBytes> HostWatcher::add(VkQueue queue, std::uint64_t earlier_signals,
                                               const hazards::Commands& commands) {
  return open_.emplace_back(
      std::make_shared<WatchedBytes>(WatchedBytes{queue, earlier_signals, firstBytesOf(commands)}));
}

void HostWatcher::arm(WatchedBytes& watched) {
  bool has_watchpoints = true;
  for (WatchedBytes::Byte& byte : watched.bytes) {
    const std::uint8_t* address = addressOf(byte.access, 1);
    if (address == nullptr || byte.counter >= 0 || !byte.contents.empty()) {
      continue;
    }
    if (byte.copied_bytes != 0 && !device_written_.contains(byte.access.memory) &&
        addressOf(byte.access, byte.copied_bytes) != nullptr) {
      byte.contents.assign(address, address + byte.copied_bytes);
      continue;
    }
    byte.counter = has_watchpoints ? openWatchpoint(address, byte.access.may_be_read) : -1;
    if (byte.counter < 0 && std::exchange(has_watchpoints, false)) {
      watched.record.unwatched_reason = errno == ENOSPC
                                            ? "more mapped ranges were in flight than the processor has watchpoints"
                                            : "the system gives no hardware watchpoints (perf_event_open)";
    }
  }
}

void HostWatcher::end(WatchedBytes& watched) {
  for (WatchedBytes::Byte& byte : watched.bytes) {
    stop(watched, byte);
  }
  watched.bytes.clear();
  watched.is_over = true;
  std::erase_if(open_, [&](const auto& other) { return other.get() == &watched; });
}

void HostWatcher::endAll(VkQueue queue, std::uint64_t signal) {
  for (const auto& watched : std::vector(open_)) {
    if (watched->queue != queue || signal > watched->earlier_signals) {
      end(*watched);
    }
  }
}

void HostWatcher::forgive() {
  for (const auto& watched : std::vector(open_)) {
    end(*watched);
    watched->record.accesses.clear();
  }
}

}  // namespace rollscope::layer
