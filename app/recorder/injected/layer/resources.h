// The queries, buffers and other Vulkan objects that the layer makes for itself.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "app/recorder/injected/layer/driver.h"
#include "app/recorder/injected/layer/gpu_buffers.h"

namespace rollscope::layer {

enum class QueryKind : std::uint8_t { kTimestamp, kPrimitives, kFragments };
inline constexpr std::array kQueryKinds{QueryKind::kTimestamp, QueryKind::kPrimitives, QueryKind::kFragments};

// One T for each kind of query.
template <typename T>
struct PerQueryKind : std::array<T, kQueryKinds.size()> {
  T& operator[](QueryKind kind) { return this->data()[static_cast<std::size_t>(kind)]; }
  const T& operator[](QueryKind kind) const { return this->data()[static_cast<std::size_t>(kind)]; }
};

inline constexpr std::uint32_t kQueriesPerBlock = 128;

struct QueryBlock {
  VkQueryPool pool;
  std::uint32_t first_query;
  bool is_reset;  // false when new, and while the host has yet to read it; a readback on the GPU resets what it copies
};

// Room in host memory for one block's results.
struct ResultBlock {
  VkBuffer buffer;
  VkDeviceSize offset_bytes;
  std::uint64_t* values;
};

// Things that are lent out and come back. Safe to use from any thread.
template <typename T>
class FreeList {
 public:
  // When none is free, calls `restock`, which should add() some. Null if it does not.
  template <typename Restock>
  T* take(Restock restock) {
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      restock([this](T item) { free_.push_back(&items_.emplace_back(item)); });
    }
    if (free_.empty()) {
      return nullptr;
    }
    T* item = free_.back();
    free_.pop_back();
    return item;
  }

  void giveBack(const std::vector<T*>& items) {
    if (!items.empty()) {
      const std::scoped_lock lock(mutex_);
      free_.insert(free_.end(), items.begin(), items.end());
    }
  }

 private:
  std::mutex mutex_;
  std::deque<T> items_;
  std::vector<T*> free_;
};

// The Vulkan objects that the layer makes for itself on one device. Where one cannot be made the answer is
// null, and the program goes on unmeasured.
class Resources {
 public:
  Resources(const Driver& driver, const VkPhysicalDeviceMemoryProperties& memory, bool resets_on_host)
      : device_buffers(driver, memory, GpuBufferPool::Place::kDevice),
        host_buffers(driver, memory, GpuBufferPool::Place::kHost),
        driver_(driver),
        resets_on_host_(resets_on_host) {}
  ~Resources();

  QueryBlock* takeQueries(QueryKind kind);
  // The GPU must be done with them.
  void giveBack(QueryKind kind, const std::vector<QueryBlock*>& blocks);
  ResultBlock* takeResults();
  void giveBack(const std::vector<ResultBlock*>& blocks) { results_.giveBack(blocks); }

  // These last as long as the device.
  GpuBuffer makeHostBuffer(VkDeviceSize size_bytes);
  VkCommandPool makeCommandPool(std::uint32_t queue_family);
  VkFence makeFence();
  VkPipelineLayout makeEmptyLayout();

  GpuBufferPool device_buffers;
  GpuBufferPool host_buffers;

 private:
  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info);
  void resetOnHost(QueryBlock* block) const;

  const Driver& driver_;
  bool resets_on_host_;
  PerQueryKind<FreeList<QueryBlock>> queries_;
  FreeList<ResultBlock> results_;
  std::mutex cleanups_mutex_;
  std::vector<std::function<void()>> cleanups_;
  std::vector<std::shared_ptr<const GpuBuffer>> kept_buffers_;  // under the same mutex
};

}  // namespace rollscope::layer
