#include "core/base/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/base/mapped_file.h"

namespace rollscope::platform {

void adviseHugePages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePageBytes = 2 << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
}

ReadMark::ReadMark(Bytes bytes) : mapped_(!bytes.empty() && isMapped(bytes.data()) ? bytes : Bytes()) {}

void ReadMark::reach(std::size_t offset) {
  constexpr std::size_t kStepBytes = 1 << 20;
  constexpr std::size_t kRereadBytes = 32 << 20;  // recent blocks may go back to their packets
  offset = std::min(offset, mapped_.size());
  if (offset < released_ + kStepBytes) {
    return;
  }
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t from = released_ - std::min(released_, kRereadBytes);
  void* start = const_cast<std::uint8_t*>(mapped_.data() + from);
  std::size_t bytes = offset - from;
  if (std::align(page, page, start, bytes) != nullptr) {
    madvise(start, bytes / page * page, MADV_DONTNEED);
  }
  released_ = offset;
}

}  // namespace rollscope::platform
