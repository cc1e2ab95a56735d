#include "app/recorder/injected/layer/resources.h"

namespace rollscope::layer {
namespace {

constexpr std::uint32_t kBlocksPerPool = 32;
// Drivers allow as few as 4,096 allocations, which the program needs.
constexpr std::uint32_t kBlocksPerBuffer = 1024;

VkQueryPoolCreateInfo poolInfo(QueryKind kind) {
  VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                             .queryType = VK_QUERY_TYPE_TIMESTAMP,
                             .queryCount = kBlocksPerPool * kQueriesPerBlock};
  if (kind == QueryKind::kPrimitives) {
    info.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS;
    info.pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT;
  } else if (kind == QueryKind::kFragments) {
    info.queryType = VK_QUERY_TYPE_OCCLUSION;
  }
  return info;
}

}  // namespace

Resources::~Resources() {
  for (const auto& cleanup : cleanups_) {
    cleanup();
  }
}

template <typename Info, typename Handle>
Handle Resources::make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
  Handle handle = VK_NULL_HANDLE;
  if (create(device_, &info, nullptr, &handle) != VK_SUCCESS) {
    return VK_NULL_HANDLE;
  }
  const std::scoped_lock lock(cleanups_mutex_);
  cleanups_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
  return handle;
}

QueryBlock* Resources::takeQueries(QueryKind kind) {
  QueryBlock* taken = queries_[kind].take([&](auto add) {
    VkQueryPool pool = make(driver_.vkCreateQueryPool, driver_.vkDestroyQueryPool, poolInfo(kind));
    for (std::uint32_t block = 0; pool != VK_NULL_HANDLE && block < kBlocksPerPool; ++block) {
      add({pool, block * kQueriesPerBlock, false});
    }
  });
  resetOnHost(taken);
  return taken;
}

void Resources::giveBack(QueryKind kind, const std::vector<QueryBlock*>& blocks) {
  for (QueryBlock* block : blocks) {
    resetOnHost(block);
  }
  queries_[kind].giveBack(blocks);
}

void Resources::resetOnHost(QueryBlock* block) const {
  if (resets_on_host_ && block != nullptr && !block->is_reset) {
    driver_.vkResetQueryPoolEXT(device_, block->pool, block->first_query, kQueriesPerBlock);
    block->is_reset = true;
  }
}

ResultBlock* Resources::takeResults() {
  return results_.take([&](auto add) {
    const auto host = makeHostBuffer(sizeof(std::uint64_t) * kQueriesPerBlock * kBlocksPerBuffer);
    for (std::uint32_t block = 0; host && block < kBlocksPerBuffer; ++block) {
      const std::size_t first = block * kQueriesPerBlock;
      add({host->buffer, first * sizeof(std::uint64_t), static_cast<std::uint64_t*>(host->mapped) + first});
    }
  });
}

std::optional<std::uint32_t> Resources::hostMemoryType(std::uint32_t allowed_types) const {
  constexpr VkMemoryPropertyFlags kNeeded = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  for (const VkMemoryPropertyFlags flags : {kNeeded | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kNeeded}) {
    for (std::uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      if ((allowed_types >> type & 1) != 0 && (memory_.memoryTypes[type].propertyFlags & flags) == flags) {
        return type;
      }
    }
  }
  return std::nullopt;
}

std::optional<HostBuffer> Resources::makeHostBuffer(VkDeviceSize size_bytes) {
  HostBuffer host{make(driver_.vkCreateBuffer, driver_.vkDestroyBuffer,
                       VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                          .size = size_bytes,
                                          .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT}),
                  nullptr};
  if (host.buffer == VK_NULL_HANDLE) {
    return std::nullopt;
  }
  VkMemoryRequirements requirements;
  driver_.vkGetBufferMemoryRequirements(device_, host.buffer, &requirements);
  const std::optional<std::uint32_t> type = hostMemoryType(requirements.memoryTypeBits);
  if (!type) {
    return std::nullopt;
  }
  VkDeviceMemory memory = make(driver_.vkAllocateMemory, driver_.vkFreeMemory,
                               VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                    .allocationSize = requirements.size,
                                                    .memoryTypeIndex = *type});
  if (memory == VK_NULL_HANDLE || driver_.vkBindBufferMemory(device_, host.buffer, memory, 0) != VK_SUCCESS ||
      driver_.vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &host.mapped) != VK_SUCCESS) {
    return std::nullopt;
  }
  return host;
}

VkCommandPool Resources::makeCommandPool(std::uint32_t queue_family) {
  return make(driver_.vkCreateCommandPool, driver_.vkDestroyCommandPool,
              VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                      .queueFamilyIndex = queue_family});
}

VkFence Resources::makeFence() {
  return make(driver_.vkCreateFence, driver_.vkDestroyFence,
              VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

}  // namespace rollscope::layer
