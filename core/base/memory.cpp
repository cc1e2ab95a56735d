#include "core/base/memory.h"

#include <sys/mman.h>

#include <memory>

namespace rollscope::platform {

void adviseHugePages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePageBytes = 2 << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
}

}  // namespace rollscope::platform
