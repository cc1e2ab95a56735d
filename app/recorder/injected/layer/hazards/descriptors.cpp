#include "app/recorder/injected/layer/hazards/descriptors.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace rollscope::layer {
namespace {

bool isDynamic(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool isBuffer(VkDescriptorType type) {
  return isDynamic(type) || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

bool isTexelBuffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
}

bool isImage(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

bool isFollowed(VkDescriptorType type) { return isBuffer(type) || isTexelBuffer(type) || isImage(type); }

template <typename T>
T unaligned(const void* at) {
  T value;
  std::memcpy(static_cast<void*>(&value), at, sizeof(T));
  return value;
}

BoundRange clipped(const TrackedBuffer* buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes,
                   TexelShape texels = {}) {
  if (buffer == nullptr || offset_bytes >= buffer->size_bytes) {
    return {};
  }
  return {buffer, offset_bytes, std::min(size_bytes, buffer->size_bytes - offset_bytes), texels};
}

}  // namespace

SetLayout::SetLayout(const VkDescriptorSetLayoutCreateInfo& info)
    : updates_after_bind_((info.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0) {
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info.pBindings, info.bindingCount)) {
    if (isFollowed(binding.descriptorType) || binding.descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT) {
      bindings_.push_back({binding.binding, binding.descriptorCount, 0, isDynamic(binding.descriptorType)});
    }
  }
  std::sort(bindings_.begin(), bindings_.end(), [](const Binding& a, const Binding& b) { return a.number < b.number; });
  std::size_t descriptors = 0;
  for (Binding& binding : bindings_) {
    binding.first_descriptor = descriptors;
    binding.first_dynamic_offset = dynamic_offset_count_;
    descriptors += binding.count;
    dynamic_offset_count_ += binding.dynamic ? binding.count : 0;
  }
}

const SetLayout::Binding* SetLayout::find(std::uint32_t number) const {
  const auto found = std::partition_point(bindings_.begin(), bindings_.end(),
                                          [&](const Binding& binding) { return binding.number < number; });
  return found != bindings_.end() && found->number == number ? &*found : nullptr;
}

void DescriptorSet::write(std::uint32_t binding, std::size_t element, BufferSlice slice) {
  if (const SetLayout::Binding* place = layout->find(binding)) {
    const std::size_t index = place->first_descriptor + element;
    if (descriptors.size() <= index) {
      descriptors.resize(index + 1);
    }
    descriptors[index] = std::move(slice);
  }
}

const BufferSlice* DescriptorSet::read(std::uint32_t binding, std::size_t element) const {
  const SetLayout::Binding* place = layout->find(binding);
  return place != nullptr && place->first_descriptor + element < descriptors.size()
             ? &descriptors[place->first_descriptor + element]
             : nullptr;
}

BoundRange resolve(const BoundSets& sets, const spirv::BufferUse& use) {
  if (!spirv::hasDescriptor(use) || use.set >= sets.size() || !sets[use.set].set) {
    return {};
  }
  const BoundSet& bound = sets[use.set];
  const SetLayout::Binding* binding = bound.set->layout->find(use.binding);
  const BufferSlice* slice = bound.set->read(use.binding, use.element);
  if (slice == nullptr || use.element >= binding->count) {
    return {};
  }
  const std::size_t offset_index = binding->first_dynamic_offset + use.element;
  const bool has_offset = binding->dynamic && offset_index < bound.dynamic_offsets.size();
  return clipped(slice->buffer.get(), slice->offset_bytes + (has_offset ? bound.dynamic_offsets[offset_index] : 0),
                 slice->size_bytes, slice->texels);
}

// Until it is bound, and for good if it is sparse, a buffer counts as its own allocation.
void Descriptors::addBuffer(VkBuffer buffer, VkDeviceSize size_bytes, VkBufferUsageFlags usage) {
  constexpr VkBufferUsageFlags kStorage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                          VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                                          VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  constexpr VkBufferUsageFlags kPlain = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  ++last_id_;
  buffers_[buffer] = std::make_shared<TrackedBuffer>(TrackedBuffer{
      last_id_, size_bytes, {.memory = last_id_}, (usage & kStorage) != 0, {}, usage != 0 && (usage & ~kPlain) == 0});
}

void Descriptors::bindMemory(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset_bytes) {
  if (const auto& tracked = lookUp(buffers_, buffer)) {
    tracked->record.memory = memoryId(memory);
    tracked->record.memory_offset_bytes = offset_bytes;
  }
}

void Descriptors::nameBuffer(VkBuffer buffer, const char* name) {
  if (const auto& tracked = lookUp(buffers_, buffer)) {
    tracked->record.name = name == nullptr ? "" : name;
  }
}

BoundRange Descriptors::rangeOf(VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) const {
  return clipped(lookUp(buffers_, buffer).get(), offset_bytes, size_bytes);
}

void Descriptors::forgetBuffer(VkBuffer buffer) {
  buffers_.erase(buffer);
  addresses_.erase(buffer);
}

void Descriptors::noteAddress(VkBuffer buffer, VkDeviceAddress address) {
  address_count_ += buffers_.contains(buffer) && addresses_.try_emplace(buffer, address).second ? 1 : 0;
}

std::vector<std::pair<VkDeviceAddress, BoundRange>> Descriptors::addressedBuffers() const {
  std::vector<std::pair<VkDeviceAddress, BoundRange>> all;
  for (const auto& [buffer, address] : addresses_) {
    all.emplace_back(address, rangeOf(buffer, 0, VK_WHOLE_SIZE));
  }
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return std::pair(a.first, b.second.size_bytes) < std::pair(b.first, a.second.size_bytes);
  });
  std::vector<std::pair<VkDeviceAddress, BoundRange>> outermost;
  for (const auto& [address, range] : all) {
    if (outermost.empty() || address + range.size_bytes > outermost.back().first + outermost.back().second.size_bytes) {
      outermost.emplace_back(address, range);
    }
  }
  return outermost;
}

void Descriptors::addImage(VkImage image, const VkImageCreateInfo& info) {
  const ImageShape shape(info);
  ++last_id_;
  images_[image] = std::make_shared<TrackedBuffer>(TrackedBuffer{last_id_,
                                                                 shape.sizeBytes(),
                                                                 {.memory = last_id_, .image = true},
                                                                 (info.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0,
                                                                 shape});
}

void Descriptors::nameImage(VkImage image, const char* name) {
  if (const auto& tracked = lookUp(images_, image)) {
    tracked->record.name = name == nullptr ? "" : name;
  }
}

BoundRange Descriptors::rangeOf(VkImage image, const VkImageSubresourceRange& part, ImageShape::Fit fit) const {
  const TrackedBuffer* tracked = lookUp(images_, image).get();
  const ImageShape::Part found = tracked != nullptr ? tracked->image.partOf(part, fit) : ImageShape::Part();
  return clipped(tracked, found.offset_bytes, found.size_bytes, found.texels);
}

void Descriptors::addView(VkImageView view, const VkImageViewCreateInfo& info) {
  if (const auto& tracked = lookUp(images_, info.image)) {
    const auto part =
        tracked->image.partOf(info.subresourceRange, ImageShape::Fit::kAtMost, info.viewType != VK_IMAGE_VIEW_TYPE_3D);
    image_views_[view] = {tracked, part.offset_bytes, part.size_bytes, part.texels};
  }
}

void Descriptors::addView(VkBufferView view, const VkBufferViewCreateInfo& info) {
  if (const std::uint32_t bytes = texelBytes(info.format); bytes != 0) {
    buffer_views_[view] = {lookUp(buffers_, info.buffer), info.offset, info.range, {bytes}};
  }
}

BufferSlice Descriptors::sliceOf(VkDescriptorType type, const void* info) const {
  if (isImage(type)) {
    return lookUp(image_views_, unaligned<VkDescriptorImageInfo>(info).imageView);
  }
  if (isTexelBuffer(type)) {
    return lookUp(buffer_views_, unaligned<std::array<VkBufferView, 1>>(info).front());
  }
  const auto range = unaligned<VkDescriptorBufferInfo>(info);
  return {lookUp(buffers_, range.buffer), range.offset, range.range};
}

void Descriptors::addSetLayout(VkDescriptorSetLayout layout, const VkDescriptorSetLayoutCreateInfo& info) {
  set_layouts_[layout] = std::make_shared<SetLayout>(info);
}

void Descriptors::addPipelineLayout(VkPipelineLayout layout, const VkPipelineLayoutCreateInfo& info) {
  auto& layouts = pipeline_layouts_[layout];
  layouts.clear();
  for (VkDescriptorSetLayout set_layout : std::span(info.pSetLayouts, info.setLayoutCount)) {
    layouts.push_back(lookUp(set_layouts_, set_layout));
  }
}

void Descriptors::addTemplate(VkDescriptorUpdateTemplate handle, const VkDescriptorUpdateTemplateCreateInfo& info) {
  Template update{.for_compute = info.templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR &&
                                 info.pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE};
  std::copy_if(info.pDescriptorUpdateEntries, info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount,
               std::back_inserter(update.entries), [](const auto& entry) { return isFollowed(entry.descriptorType); });
  templates_[handle] = std::move(update);
}

void Descriptors::addSets(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets) {
  for (std::uint32_t index = 0; index < info.descriptorSetCount; ++index) {
    if (const auto& layout = lookUp(set_layouts_, info.pSetLayouts[index])) {
      sets_[sets[index]] = std::make_shared<DescriptorSet>(DescriptorSet{layout});
      pools_[info.descriptorPool].insert(sets[index]);
    }
  }
}

void Descriptors::forgetSets(VkDescriptorPool pool, std::span<const VkDescriptorSet> sets) {
  for (VkDescriptorSet set : sets) {
    sets_.erase(set);
    pools_[pool].erase(set);
  }
}

void Descriptors::forgetPool(VkDescriptorPool pool) {
  for (VkDescriptorSet set : lookUp(pools_, pool)) {
    sets_.erase(set);
  }
  pools_.erase(pool);
}

void Descriptors::apply(DescriptorSet& set, const VkWriteDescriptorSet& write) const {
  const VkDescriptorType type = write.descriptorType;
  for (std::size_t index = 0; isFollowed(type) && index < write.descriptorCount; ++index) {
    const void* info = isImage(type)    ? static_cast<const void*>(write.pImageInfo + index)
                       : isBuffer(type) ? static_cast<const void*>(write.pBufferInfo + index)
                                        : write.pTexelBufferView + index;
    set.write(write.dstBinding, write.dstArrayElement + index, sliceOf(type, info));
  }
}

void Descriptors::apply(DescriptorSet& set, const Template& update, const void* data) const {
  for (const VkDescriptorUpdateTemplateEntry& entry : update.entries) {
    for (std::size_t index = 0; index < entry.descriptorCount; ++index) {
      const char* info = static_cast<const char*>(data) + entry.offset + index * entry.stride;
      set.write(entry.dstBinding, entry.dstArrayElement + index, sliceOf(entry.descriptorType, info));
    }
  }
}

void Descriptors::update(std::span<const VkWriteDescriptorSet> writes, std::span<const VkCopyDescriptorSet> copies) {
  ++update_count_;
  for (const VkWriteDescriptorSet& write : writes) {
    if (const auto& set = lookUp(sets_, write.dstSet)) {
      apply(*set, write);
    }
  }
  for (const VkCopyDescriptorSet& copy : copies) {
    const auto& source = lookUp(sets_, copy.srcSet);
    const auto& destination = lookUp(sets_, copy.dstSet);
    for (std::size_t index = 0; source && destination && index < copy.descriptorCount; ++index) {
      const BufferSlice* slice = source->read(copy.srcBinding, copy.srcArrayElement + index);
      destination->write(copy.dstBinding, copy.dstArrayElement + index, slice == nullptr ? BufferSlice{} : *slice);
    }
  }
}

void Descriptors::update(VkDescriptorSet set, VkDescriptorUpdateTemplate handle, const void* data) {
  ++update_count_;
  if (const auto& tracked = lookUp(sets_, set)) {
    apply(*tracked, lookUp(templates_, handle), data);
  }
}

// A push keeps the descriptors of earlier pushes that it does not replace.
DescriptorSet* Descriptors::pushedSet(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set) const {
  const auto& layouts = lookUp(pipeline_layouts_, layout);
  if (set >= layouts.size() || !layouts[set]) {
    return nullptr;
  }
  BoundSet& target = boundAt(bound, set);
  if (!target.pushed || target.set.use_count() > 1) {
    target = {std::make_shared<DescriptorSet>(target.pushed ? *target.set : DescriptorSet{}), {}, true};
  }
  target.set->layout = layouts[set];
  return target.set.get();
}

void Descriptors::push(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set,
                       std::span<const VkWriteDescriptorSet> writes) const {
  if (DescriptorSet* target = pushedSet(bound, layout, set)) {
    for (const VkWriteDescriptorSet& write : writes) {
      apply(*target, write);
    }
  }
}

void Descriptors::push(BoundSets& bound, VkPipelineLayout layout, std::uint32_t set, VkDescriptorUpdateTemplate handle,
                       const void* data) const {
  const Template& update = lookUp(templates_, handle);
  if (DescriptorSet* target = update.for_compute ? pushedSet(bound, layout, set) : nullptr) {
    apply(*target, update, data);
  }
}

}  // namespace rollscope::layer
