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

// The processor cannot tell a read from a write at one watchpoint.
int openWatchpoint(std::uintptr_t address, bool counts_reads) {
  perf_event_attr event{};
  event.type = PERF_TYPE_BREAKPOINT;
  event.size = sizeof event;
  event.bp_type = counts_reads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
  event.bp_addr = address;
  event.bp_len = HW_BREAKPOINT_LEN_1;
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

void closeWatchpoint(WatchedBytes& watched, WatchedBytes::Byte& byte) {
  if (byte.counter >= 0) {
    std::uint64_t hits = 0;
    if (read(byte.counter, &hits, sizeof hits) == sizeof hits && hits != 0) {
      watched.record.accesses.push_back(byte.access);
    }
    close(std::exchange(byte.counter, -1));
  }
}

// Those that the device writes come first, since watchpoints are few.
std::vector<WatchedBytes::Byte> firstBytesOf(const hazards::Commands& commands) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> written;
  const auto add = [&](const hazards::BufferRange& range, bool writes) {
    if (range.size_bytes != 0 && !commands.buffers[range.buffer].image) {
      const hazards::Buffer& buffer = commands.buffers[range.buffer];
      written[{buffer.memory, buffer.memory_offset_bytes + range.offset_bytes}] |= writes;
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
      add(transfer.source, false);
      add(transfer.destination, true);
    }
  }
  std::vector<WatchedBytes::Byte> bytes;
  bytes.reserve(written.size());
  for (const auto& [place, is_written] : written) {
    bytes.push_back({{place.first, place.second, is_written}});
  }
  std::stable_partition(bytes.begin(), bytes.end(),
                        [](const WatchedBytes::Byte& byte) { return byte.access.may_be_read; });
  return bytes;
}

}  // namespace

void HostWatcher::map(std::uint64_t memory, const void* pointer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) {
  mappings_[memory] = {reinterpret_cast<std::uintptr_t>(pointer), offset_bytes, size_bytes};
  for (const auto& watched : open_) {
    arm(*watched);
  }
}

void HostWatcher::unmap(std::uint64_t memory) {
  mappings_.erase(memory);
  for (const auto& watched : open_) {
    for (WatchedBytes::Byte& byte : watched->bytes) {
      if (byte.access.memory == memory) {
        closeWatchpoint(*watched, byte);
      }
    }
  }
}

std::shared_ptr<WatchedBytes> HostWatcher::add(VkQueue queue, std::uint64_t earlier_signals,
                                               const hazards::Commands& commands) {
  return open_.emplace_back(
      std::make_shared<WatchedBytes>(WatchedBytes{queue, earlier_signals, firstBytesOf(commands)}));
}

void HostWatcher::arm(WatchedBytes& watched) {
  for (WatchedBytes::Byte& byte : watched.bytes) {
    const auto mapped = mappings_.find(byte.access.memory);
    if (byte.counter >= 0 || mapped == mappings_.end() || byte.access.offset_bytes < mapped->second.offset_bytes ||
        byte.access.offset_bytes - mapped->second.offset_bytes >= mapped->second.size_bytes) {
      continue;
    }
    byte.counter = openWatchpoint(mapped->second.address + byte.access.offset_bytes - mapped->second.offset_bytes,
                                  byte.access.may_be_read);
    if (byte.counter < 0) {
      watched.record.unwatched_reason = errno == ENOSPC
                                            ? "more mapped ranges were in flight than the processor has watchpoints"
                                            : "the system gives no hardware watchpoints (perf_event_open)";
      return;
    }
  }
}

void HostWatcher::end(WatchedBytes& watched) {
  for (WatchedBytes::Byte& byte : watched.bytes) {
    closeWatchpoint(watched, byte);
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
