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
  if (create(driver_.device, &info, nullptr, &handle) != VK_SUCCESS) {
    return VK_NULL_HANDLE;
  }
  const std::scoped_lock lock(cleanups_mutex_);
  cleanups_.emplace_back([=, this] { destroy(driver_.device, handle, nullptr); });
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
    driver_.vkResetQueryPoolEXT(driver_.device, block->pool, block->first_query, kQueriesPerBlock);
    block->is_reset = true;
  }
}

ResultBlock* Resources::takeResults() {
  return results_.take([&](auto add) {
    const GpuBuffer host = makeHostBuffer(sizeof(std::uint64_t) * kQueriesPerBlock * kBlocksPerBuffer);
    for (std::uint32_t block = 0; host.words != nullptr && block < kBlocksPerBuffer; ++block) {
      const std::size_t first = block * kQueriesPerBlock;
      add({host.buffer, first * sizeof(std::uint64_t), reinterpret_cast<std::uint64_t*>(host.words) + first});
    }
  });
}

GpuBuffer Resources::makeHostBuffer(VkDeviceSize size_bytes) {
  const auto buffer = host_buffers.take(size_bytes);
  const std::scoped_lock lock(cleanups_mutex_);
  return buffer ? *kept_buffers_.emplace_back(buffer) : GpuBuffer{};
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

VkPipelineLayout Resources::makeEmptyLayout() {
  return make(driver_.vkCreatePipelineLayout, driver_.vkDestroyPipelineLayout,
              VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO});
}

}  // namespace rollscope::layer
