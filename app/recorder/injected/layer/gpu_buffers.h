// Makes and recycles the layer's own Vulkan buffers.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "app/recorder/injected/layer/driver.h"

namespace rollscope::layer {

struct GpuBuffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize size_bytes = 0;
  VkDeviceAddress address = 0;     // on the device only
  std::uint32_t* words = nullptr;  // on the host only
};

// The layer's own buffers, either on the device or readable by the host. A buffer goes back to the
// pool with its last reference, so the pool must outlive them all. Safe for any thread.
class GpuBufferPool {
 public:
  enum class Place { kDevice, kHost };

  GpuBufferPool(const Driver& driver, const VkPhysicalDeviceMemoryProperties& memory, Place place)
      : driver_(driver), memory_(memory), place_(place) {}
  ~GpuBufferPool();

  // At least as large as asked, with any contents. Null if memory has run out.
  std::shared_ptr<const GpuBuffer> take(VkDeviceSize size_bytes);

 private:
  bool create(GpuBuffer& buffer) const;
  void destroy(const GpuBuffer& buffer) const;
  std::uint32_t memoryType(std::uint32_t allowed) const;

  const Driver& driver_;
  VkPhysicalDeviceMemoryProperties memory_;
  Place place_;
  std::mutex mutex_;
  std::multimap<VkDeviceSize, GpuBuffer> idle_;
};

}  // namespace rollscope::layer
