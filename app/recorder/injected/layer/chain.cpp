#include "app/recorder/injected/layer/chain.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace rollscope::layer {
namespace {

// Twice the largest structure that can extend VkDeviceCreateInfo.
constexpr std::size_t kLinkBytes = 512;
constexpr std::size_t kSmallestPageBytes = 4096;

// A structure does not state its size, and the program may know newer ones than this build does. So this
// copies more than enough, through a pipe: the kernel stops at an unreadable page, where memcpy would crash.
bool copyLink(const void* from, void* to) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    return false;
  }
  const auto address = reinterpret_cast<std::uintptr_t>(from);
  const std::size_t first_page_bytes = std::min(kLinkBytes, kSmallestPageBytes - address % kSmallestPageBytes);
  syscall(SYS_write, ends[1], address, first_page_bytes);
  syscall(SYS_write, ends[1], address + first_page_bytes, kLinkBytes - first_page_bytes);
  const ssize_t copied = read(ends[0], to, kLinkBytes);
  close(ends[0]);
  close(ends[1]);
  return copied >= static_cast<ssize_t>(first_page_bytes);
}

}  // namespace

void* ChainCopy::writable(void* head, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(head);
  if (findInChain<VkBaseInStructure>(link->pNext, type) == nullptr) {
    VkBaseOutStructure* added = newLink();
    *added = {type, link->pNext};
    link->pNext = added;
    return added;
  }
  // Every link on the way must be a copy too, so that it can point to the next copy.
  for (; link->sType != type; link = link->pNext) {
    if (!owns(link->pNext)) {
      VkBaseOutStructure* copy = newLink();
      if (!copyLink(link->pNext, copy)) {
        return nullptr;
      }
      link->pNext = copy;
    }
  }
  return link;
}

VkBaseOutStructure* ChainCopy::newLink() {
  return reinterpret_cast<VkBaseOutStructure*>(links_.emplace_back(kLinkBytes).data());
}

bool ChainCopy::owns(const void* structure) const {
  return std::any_of(links_.begin(), links_.end(), [&](const auto& link) { return link.data() == structure; });
}

}  // namespace rollscope::layer
