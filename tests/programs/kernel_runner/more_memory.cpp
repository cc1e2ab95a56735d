#include "tests/programs/kernel_runner/more_memory.h"

#include <array>

namespace rollscope::test {

VkDescriptorSetLayout makeMoreMemoryLayout(samples::Gpu& gpu) {
  const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
      {{0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {1, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  return gpu.makeSetLayout(bindings);
}

void bindMoreMemory(samples::Gpu& gpu, VkCommandBuffer commands, VkPipelineLayout layout, VkBuffer texels_and_address) {
  const samples::Image image =
      gpu.makeImage(VK_FORMAT_R32_UINT, {256, 2}, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_ASPECT_COLOR_BIT);
  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = image.handle,
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &to_general);
  VkBufferView texels = gpu.make(vkCreateBufferView, vkDestroyBufferView,
                                 VkBufferViewCreateInfo{VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0,
                                                        texels_and_address, VK_FORMAT_R32_UINT, 0, 1024});

  const std::array<VkDescriptorPoolSize, 2> sizes{
      {{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}}};
  VkDescriptorPool pool = gpu.make(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes.data()});
  VkDescriptorSetLayout set_layout = makeMoreMemoryLayout(gpu);
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                               &set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  samples::require(vkAllocateDescriptorSets(gpu.device(), &allocation, &set), "vkAllocateDescriptorSets");
  const VkDescriptorImageInfo view{VK_NULL_HANDLE, image.view, VK_IMAGE_LAYOUT_GENERAL};
  for (std::uint32_t binding = 0; binding < sizes.size(); ++binding) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     set,
                                     binding,
                                     0,
                                     1,
                                     sizes[binding].type,
                                     &view,
                                     nullptr,
                                     &texels};
    vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
  }
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 1, 1, &set, 0, nullptr);

  const VkBufferDeviceAddressInfo buffer{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, texels_and_address};
  const VkDeviceAddress address = vkGetBufferDeviceAddress(gpu.device(), &buffer);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof address, &address);
}

}  // namespace rollscope::test
