// What programs may use although the oldest headers that we build with lack it, laid out as in the Vulkan registry.
// A structure that the layer only passes on is `void`.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace rollscope::layer {

struct BindSetsInfo {  // VkBindDescriptorSetsInfo
  VkBaseInStructure head;
  VkShaderStageFlags stages;
  VkPipelineLayout layout;
  std::uint32_t first_set;
  std::uint32_t set_count;
  const VkDescriptorSet* sets;
  std::uint32_t dynamic_offset_count;
  const std::uint32_t* dynamic_offsets;
};

struct PushSetInfo {  // VkPushDescriptorSetInfo
  VkBaseInStructure head;
  VkShaderStageFlags stages;
  VkPipelineLayout layout;
  std::uint32_t set;
  std::uint32_t write_count;
  const VkWriteDescriptorSet* writes;
};

struct PushTemplateInfo {  // VkPushDescriptorSetWithTemplateInfo
  VkBaseInStructure head;
  VkDescriptorUpdateTemplate update;
  VkPipelineLayout layout;
  std::uint32_t set;
  const void* data;
};

struct StagesInfo {  // the start of VkSetDescriptorBufferOffsetsInfoEXT and of VkGeneratedCommandsInfoEXT
  VkBaseInStructure head;
  VkShaderStageFlags stages;
};

struct AddressBarrier {  // VkMemoryRangeBarrierKHR
  VkMemoryBarrier2 scopes;
  std::uint32_t source_family;
  std::uint32_t destination_family;
  VkDeviceAddress address;
  VkDeviceSize size_bytes;
  VkFlags address_flags;
};

struct AddressBarriers {  // VkMemoryRangeBarriersInfoKHR
  static constexpr auto kType = static_cast<VkStructureType>(1000318004);

  VkBaseInStructure head;
  std::uint32_t count;
  const AddressBarrier* barriers;
};

struct PipelineFlags {  // VkPipelineCreateFlags2CreateInfo
  static constexpr auto kType = static_cast<VkStructureType>(1000470005);

  VkBaseInStructure head;
  VkFlags64 flags;
};

struct PipelineBinaries {  // the start of VkPipelineBinaryInfoKHR
  static constexpr auto kType = static_cast<VkStructureType>(1000483002);

  VkBaseInStructure head;
  std::uint32_t count;
};

template <typename... Arguments>
using CommandFunction = void (*)(VkCommandBuffer, Arguments...);
using InfoCommand = CommandFunction<const void*>;

// VkMemoryMapInfo. VkMemoryUnmapInfo ends after `memory`.
struct MappingInfo {
  VkStructureType type;
  const void* next;
  VkFlags flags;
  VkDeviceMemory memory;
  VkDeviceSize offset;
  VkDeviceSize size;
};

}  // namespace rollscope::layer
