#include "app/recorder/injected/layer/gpu_buffers.h"

#include <algorithm>
#include <bit>

namespace rollscope::layer {

GpuBufferPool::~GpuBufferPool() {
  for (const auto& [size, buffer] : idle_) {
    destroy(buffer);
  }
}

std::shared_ptr<const GpuBuffer> GpuBufferPool::take(VkDeviceSize size_bytes) {
  constexpr VkDeviceSize kSmallestBytes = 1 << 15;
  GpuBuffer buffer{.size_bytes = std::bit_ceil(std::max(size_bytes, kSmallestBytes))};
  const std::lock_guard lock(mutex_);
  if (const auto found = idle_.find(buffer.size_bytes); found != idle_.end()) {
    buffer = idle_.extract(found).mapped();
  } else if (!create(buffer)) {
    destroy(buffer);
    return nullptr;
  }
  return {new GpuBuffer(buffer), [this](const GpuBuffer* returned) {
            const std::lock_guard relock(mutex_);
            idle_.emplace(returned->size_bytes, *returned);
            delete returned;
          }};
}

std::uint32_t GpuBufferPool::memoryType(std::uint32_t allowed) const {
  const bool on_host = place_ == Place::kHost;
  const VkMemoryPropertyFlags needed =
      on_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
  const VkMemoryPropertyFlags best =
      needed | (on_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  for (const VkMemoryPropertyFlags wanted : {best, needed}) {
    for (std::uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (memory_.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return type;
      }
    }
  }
  return 0;  // Vulkan promises every buffer a coherent host type, so this is not reached
}

bool GpuBufferPool::create(GpuBuffer& buffer) const {
  const bool on_host = place_ == Place::kHost;
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = buffer.size_bytes,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (!on_host) {
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  }
  if (driver_.vkCreateBuffer(driver_.device, &info, nullptr, &buffer.buffer) != VK_SUCCESS) {
    buffer.buffer = VK_NULL_HANDLE;
    return false;
  }
  VkMemoryRequirements requirements{};
  driver_.vkGetBufferMemoryRequirements(driver_.device, buffer.buffer, &requirements);
  const VkMemoryAllocateFlagsInfo by_address{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, on_host ? nullptr : &by_address,
                                        requirements.size, memoryType(requirements.memoryTypeBits)};
  if (driver_.vkAllocateMemory(driver_.device, &allocation, nullptr, &buffer.memory) != VK_SUCCESS) {
    buffer.memory = VK_NULL_HANDLE;
    return false;
  }
  if (driver_.vkBindBufferMemory(driver_.device, buffer.buffer, buffer.memory, 0) != VK_SUCCESS) {
    return false;
  }
  if (on_host) {
    return driver_.vkMapMemory(driver_.device, buffer.memory, 0, VK_WHOLE_SIZE, 0,
                               reinterpret_cast<void**>(&buffer.words)) == VK_SUCCESS;
  }
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.buffer};
  buffer.address = driver_.vkGetBufferDeviceAddressKHR(driver_.device, &address);
  return true;
}

void GpuBufferPool::destroy(const GpuBuffer& buffer) const {
  driver_.vkDestroyBuffer(driver_.device, buffer.buffer, nullptr);
  driver_.vkFreeMemory(driver_.device, buffer.memory, nullptr);
}

}  // namespace rollscope::layer
