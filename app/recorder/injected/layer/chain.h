// Reads pNext chains, and changes copies of them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <vector>

namespace rollscope::layer {

// The first structure of the given type in a pNext chain, or null.
template <typename T>
const T* findInChain(const void* chain, VkStructureType type) {
  for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr; link = link->pNext) {
    if (link->sType == type) {
      return reinterpret_cast<const T*>(link);
    }
  }
  return nullptr;
}

// Holds copies of the program's structures, which may be in read-only memory.
class ChainCopy {
 public:
  // A copy of the structure of this type in the chain of `head`, which is the caller's own; or a zeroed one that is
  // added to it. Null if the chain cannot be copied.
  void* writable(void* head, VkStructureType type);

 private:
  VkBaseOutStructure* newLink();
  bool owns(const void* structure) const;

  std::vector<std::vector<std::byte>> links_;
};

}  // namespace rollscope::layer
