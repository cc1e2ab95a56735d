#include "core/base/mapped_file.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <memory>

namespace rollscope::platform {
namespace {

// A signal handler reads these, so they take no lock.
struct Mapping {
  std::atomic<bool> taken;
  std::atomic<std::uintptr_t> start;
  std::atomic<std::size_t> size;
  std::atomic<bool> shortened;
};

std::array<Mapping, 1024> mappings;
const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
struct sigaction earlier_bus_action {};

Mapping* mappingOf(const void* address) {
  auto* const found = std::find_if(mappings.begin(), mappings.end(), [&](const Mapping& mapping) {
    return reinterpret_cast<std::uintptr_t>(address) - mapping.start < mapping.size;
  });
  return found == mappings.end() ? nullptr : found;
}

void onBusError(int signal, siginfo_t* info, void* /*context*/) {
  Mapping* const mapping = info->si_code == BUS_ADRERR ? mappingOf(info->si_addr) : nullptr;
  if (mapping != nullptr) {
    mapping->shortened = true;
    const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(info->si_addr) / page_bytes * page_bytes;
    if (mmap(reinterpret_cast<void*>(page), mapping->start + mapping->size - page, PROT_READ,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
      return;
    }
  }
  sigaction(signal, &earlier_bus_action, nullptr);
  std::raise(signal);
}

bool catchBusErrors() {
  struct sigaction action {};
  action.sa_sigaction = onBusError;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGBUS, &action, &earlier_bus_action) == 0;
}

}  // namespace

Result<SharedBytes> mapFile(int descriptor, std::size_t size) {
  [[maybe_unused]] static const bool catching = catchBusErrors();
  auto* const mapping =
      std::find_if(mappings.begin(), mappings.end(), [](Mapping& each) { return !each.taken.exchange(true); });
  if (mapping == mappings.end()) {
    return fail(fmt::format("the limit is {} large files at once", mappings.size()));
  }
  void* const address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) {
    mapping->taken = false;
    return fail(fmt::format("cannot map its {} bytes: {}", size, std::strerror(errno)));
  }
  mapping->shortened = false;
  mapping->start = reinterpret_cast<std::uintptr_t>(address);
  mapping->size = size;
  const std::shared_ptr<void> owner(address, [mapping](void* start) {
    munmap(start, mapping->size.exchange(0));
    mapping->taken = false;
  });
  return SharedBytes(owner, {static_cast<const std::uint8_t*>(address), size});
}

bool isMapped(const void* address) { return mappingOf(address) != nullptr; }

void releaseMapping(const void* address) {
  if (const Mapping* const mapping = mappingOf(address)) {
    madvise(reinterpret_cast<void*>(mapping->start.load()), mapping->size, MADV_DONTNEED);
  }
}

bool wasShortened(const void* address) {
  const Mapping* const mapping = mappingOf(address);
  return mapping != nullptr && mapping->shortened;
}

}  // namespace rollscope::platform
