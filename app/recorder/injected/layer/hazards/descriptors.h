// Follows buffers and images from their memory, through descriptor sets, to a command buffer's bindings. Not
// thread-safe.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hazards/image_shape.h"
#include "capture_format/rscap/hazards.h"

namespace rollscope::layer {

// The value for a handle, or an empty one.
template <typename Map>
const typename Map::mapped_type& lookUp(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type kNothing{};
  const auto found = map.find(key);
  return found == map.end() ? kNothing : found->second;
}

struct TrackedBuffer {
  std::uint64_t id = 0;
  VkDeviceSize size_bytes = 0;
  hazards::Buffer record;
  bool is_storage = false;  // a shader may write it
  ImageShape image;         // if it is one
  bool is_written_by_transfers_only = false;
};

struct BufferSlice {
  std::shared_ptr<const TrackedBuffer> buffer;
  VkDeviceSize offset_bytes = 0;
  VkDeviceSize size_bytes = 0;
  TexelShape texels;
};

// Numbers a layout's buffer and image descriptors in binding order, which is also how an update spills from one
// binding into the next and how dynamic offsets are listed.
class SetLayout {
 public:
  struct Binding {
    std::uint32_t number = 0;
    std::uint32_t count = 0;
    std::size_t first_descriptor = 0;
    bool dynamic = false;
    std::size_t first_dynamic_offset = 0;
  };

  explicit SetLayout(const VkDescriptorSetLayoutCreateInfo& info);

  const Binding* find(std::uint32_t number) const;
  std::size_t dynamicOffsetCount() const { return dynamic_offset_count_; }
  bool updatesAfterBind() const { return updates_after_bind_; }

 private:
  std::vector<Binding> bindings_;
  std::size_t dynamic_offset_count_ = 0;
  bool updates_after_bind_ = false;
};

struct DescriptorSet {
  std::shared_ptr<const SetLayout> layout;
  std::vector<BufferSlice> descriptors;  // grows as it is written

  void write(std::uint32_t binding, std::size_t element, BufferSlice slice);
  const BufferSlice* read(std::uint32_t binding, std::size_t element) const;
};

struct BoundSet {
  std::shared_ptr<DescriptorSet> set;
  std::vector<std::uint32_t> dynamic_offsets;
  bool pushed = false;

  bool operator==(const BoundSet&) const = default;
};

using BoundSets = std::vector<BoundSet>;

// What a shader's buffer is bound to. `buffer` is null if that is unknown.
struct BoundRange {
  const TrackedBuffer* buffer = nullptr;
  VkDeviceSize offset_bytes = 0;
  VkDeviceSize size_bytes = 0;
  TexelShape texels;
};

BoundRange resolve(const BoundSets& sets, const spirv::BufferUse& use);

inline BoundSet& boundAt(BoundSets& bound, std::size_t set) {
  if (bound.size() <= set) {
    bound.resize(set + 1);
  }
  return bound[set];
}

// Gives the dynamic offsets that are left for later sets.
inline std::span<const std::uint32_t> bindSet(BoundSets& bound, std::uint32_t number,
                                              const std::shared_ptr<DescriptorSet>& set,
                                              std::span<const std::uint32_t> dynamic_offsets) {
  BoundSet& target = boundAt(bound, number);
  target.set = set;
  target.pushed = false;
  target.dynamic_offsets.clear();
  if (dynamic_offsets.empty() || !set) {
    return dynamic_offsets;
  }
  const std::size_t count = std::min(set->layout->dynamicOffsetCount(), dynamic_offsets.size());
  target.dynamic_offsets.assign(dynamic_offsets.begin(), dynamic_offsets.begin() + count);
  return dynamic_offsets.subspan(count);
}

class Descriptors {
 public:
  void addBuffer(VkBuffer buffer, VkDeviceSize size_bytes, VkBufferUsageFlags usage = 0);
  std::uint64_t memoryId(VkDeviceMemory memory) { return memory_ids_.try_emplace(memory, ++last_id_).first->second; }
  void bindMemory(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset_bytes);
  void nameBuffer(VkBuffer buffer, const char* name);
  void forgetBuffer(VkBuffer buffer);
  void forgetMemory(VkDeviceMemory memory) { memory_ids_.erase(memory); }
  // Takes VK_WHOLE_SIZE.
  BoundRange rangeOf(VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) const;

  void noteAddress(VkBuffer buffer, VkDeviceAddress address);
  // The whole of each buffer whose address the program knows, by address, and none that lies inside another.
  std::vector<std::pair<VkDeviceAddress, BoundRange>> addressedBuffers() const;
  // Rises whenever there is a new one. Safe to read from any thread.
  std::uint64_t addressCount() const { return address_count_.load(std::memory_order_relaxed); }

  void addImage(VkImage image, const VkImageCreateInfo& info);
  void nameImage(VkImage image, const char* name);
  void forgetImage(VkImage image) { images_.erase(image); }
  BoundRange rangeOf(VkImage image, const VkImageSubresourceRange& part, ImageShape::Fit fit) const;
  void addView(VkImageView view, const VkImageViewCreateInfo& info);
  void addView(VkBufferView view, const VkBufferViewCreateInfo& info);
  void forgetView(VkImageView view) { image_views_.erase(view); }
  void forgetView(VkBufferView view) { buffer_views_.erase(view); }

  void addSetLayout(VkDescriptorSetLayout layout, const VkDescriptorSetLayoutCreateInfo& info);
  void forgetSetLayout(VkDescriptorSetLayout layout) { set_layouts_.erase(layout); }
  void addPipelineLayout(VkPipelineLayout layout, const VkPipelineLayoutCreateInfo& info);
  void forgetPipelineLayout(VkPipelineLayout layout) { pipeline_layouts_.erase(layout); }
  void addTemplate(VkDescriptorUpdateTemplate handle, const VkDescriptorUpdateTemplateCreateInfo& info);
  void forgetTemplate(VkDescriptorUpdateTemplate handle) { templates_.erase(handle); }

  void addSets(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets);
  void forgetSets(VkDescriptorPool pool, std::span<const VkDescriptorSet> sets);
  void forgetPool(VkDescriptorPool pool);
  void update(std::span<const VkWriteDescriptorSet> writes, std::span<const VkCopyDescriptorSet> copies);
  void update(VkDescriptorSet set, VkDescriptorUpdateTemplate handle, const void* data);
  // Rises with every update. Safe to read from any thread.
  std::uint64_t updateCount() const { return update_count_.load(std::memory_order_relaxed); }

  // Null if the set is unknown.
  const std::shared_ptr<DescriptorSet>& findSet(VkDescriptorSet set) const { return lookUp(sets_, set); }
  void push(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set,
            std::span<const VkWriteDescriptorSet> writes) const;
  void push(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set, VkDescriptorUpdateTemplate handle,
            const void* data) const;

 private:
  struct Template {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;  // those for buffers and images
    bool for_compute = false;
  };

  // `info` is what the type calls for, and need not be aligned.
  BufferSlice sliceOf(VkDescriptorType type, const void* info) const;
  void apply(DescriptorSet& set, const VkWriteDescriptorSet& write) const;
  void apply(DescriptorSet& set, const Template& update, const void* data) const;
  DescriptorSet* pushedSet(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set) const;

  std::uint64_t last_id_ = 0;
  std::atomic<std::uint64_t> update_count_ = 0;
  std::unordered_map<VkDeviceMemory, std::uint64_t> memory_ids_;
  std::unordered_map<VkBuffer, std::shared_ptr<TrackedBuffer>> buffers_;
  std::unordered_map<VkBuffer, VkDeviceAddress> addresses_;
  std::atomic<std::uint64_t> address_count_ = 0;
  std::unordered_map<VkImage, std::shared_ptr<TrackedBuffer>> images_;
  std::unordered_map<VkImageView, BufferSlice> image_views_;
  std::unordered_map<VkBufferView, BufferSlice> buffer_views_;
  std::unordered_map<VkDescriptorSetLayout, std::shared_ptr<const SetLayout>> set_layouts_;
  std::unordered_map<VkPipelineLayout, std::vector<std::shared_ptr<const SetLayout>>> pipeline_layouts_;
  std::unordered_map<VkDescriptorUpdateTemplate, Template> templates_;
  std::unordered_map<VkDescriptorSet, std::shared_ptr<DescriptorSet>> sets_;
  std::unordered_map<VkDescriptorPool, std::unordered_set<VkDescriptorSet>> pools_;
};

}  // namespace rollscope::layer
