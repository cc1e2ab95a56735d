#include "tests/programs/kernel_runner/binder.h"

#include <filesystem>
#include <fstream>
#include <utility>

namespace rollscope::test {

using samples::require;

constexpr VkPipelineBindPoint kBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE;

Binder::Binder(samples::Gpu& gpu, std::string method)
    : gpu_(gpu),
      method_(std::move(method)),
      type_(method_ == "dynamic" ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
  // Out of order, since dynamic offsets follow the binding numbers and not this list.
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings{{{2, type_, 2, VK_SHADER_STAGE_COMPUTE_BIT},
                                                              {1, type_, 1, VK_SHADER_STAGE_COMPUTE_BIT},
                                                              {0, type_, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, bindings.size(),
                                       bindings.data()};
  if (pushes()) {
    info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  }
  set_layout_ = gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info);
  layout_ =
      gpu_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_});
}

VkPipeline Binder::pipeline(const std::string& spirv_file) {
  VkPipeline& made = pipelines_[spirv_file];
  if (made == VK_NULL_HANDLE) {
    std::vector<std::uint32_t> words(std::filesystem::file_size(spirv_file) / 4);
    std::ifstream(spirv_file, std::ios::binary).read(reinterpret_cast<char*>(words.data()), words.size() * 4);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                           .stage = gpu_.makeStage(VK_SHADER_STAGE_COMPUTE_BIT, words),
                                           .layout = layout_};
    require(vkCreateComputePipelines(gpu_.device(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
            "vkCreateComputePipelines");
    gpu_.own(made, vkDestroyPipeline);
    gpu_.setName(VK_OBJECT_TYPE_PIPELINE, made, std::filesystem::path(spirv_file).stem().c_str());
  }
  return made;
}

VkDescriptorSet Binder::allocateSet() {
  const VkDescriptorPoolSize size{type_, 4};
  const VkDescriptorSetAllocateInfo info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
      gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size}),
      1, &set_layout_};
  VkDescriptorSet set = VK_NULL_HANDLE;
  require(vkAllocateDescriptorSets(gpu_.device(), &info, &set), "vkAllocateDescriptorSets");
  return set;
}

VkDescriptorUpdateTemplate Binder::makeTemplate() {
  constexpr std::size_t kStride = sizeof(VkDescriptorBufferInfo);
  const std::array<VkDescriptorUpdateTemplateEntry, 3> entries{
      {{0, 0, 1, type_, 0, kStride}, {1, 0, 1, type_, kStride, kStride}, {2, 0, 2, type_, 2 * kStride, kStride}}};
  return gpu_.make(
      vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
      VkDescriptorUpdateTemplateCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0,
                                           entries.size(), entries.data(),
                                           pushes() ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                                                    : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
                                           set_layout_, kBindPoint, layout_, 0});
}

// One write, which spills from binding 0 into the next two.
VkWriteDescriptorSet Binder::writeOf(VkDescriptorSet set, const Ranges& ranges) const {
  return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = set,
          .descriptorCount = static_cast<std::uint32_t>(ranges.size()),
          .descriptorType = type_,
          .pBufferInfo = ranges.data()};
}

VkDescriptorSet Binder::writeSet(const Ranges& ranges) {
  VkDescriptorSet set = allocateSet();
  if (method_ == "template") {
    vkUpdateDescriptorSetWithTemplate(gpu_.device(), set, makeTemplate(), ranges.data());
    return set;
  }
  const VkWriteDescriptorSet write = writeOf(set, ranges);
  vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
  if (method_ != "copy") {
    return set;
  }
  const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, set, 0, 0, allocateSet(), 0, 0, 4};
  vkUpdateDescriptorSets(gpu_.device(), 0, nullptr, 1, &copy);
  return copy.dstSet;
}

void Binder::bind(VkCommandBuffer commands, const std::string& spirv_file, const VkDescriptorBufferInfo& source,
                  const VkDescriptorBufferInfo& destination) {
  vkCmdBindPipeline(commands, kBindPoint, pipeline(spirv_file));
  Ranges ranges{source, destination, source, destination};
  if (method_ == "push") {
    const VkWriteDescriptorSet write = writeOf(VK_NULL_HANDLE, ranges);
    reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(vkGetDeviceProcAddr(gpu_.device(), "vkCmdPushDescriptorSetKHR"))(
        commands, kBindPoint, layout_, 0, 1, &write);
  } else if (method_ == "push-template") {
    reinterpret_cast<PFN_vkCmdPushDescriptorSetWithTemplateKHR>(vkGetDeviceProcAddr(
        gpu_.device(), "vkCmdPushDescriptorSetWithTemplateKHR"))(commands, makeTemplate(), layout_, 0, ranges.data());
  } else {
    std::vector<std::uint32_t> offsets;
    if (method_ == "dynamic") {
      for (VkDescriptorBufferInfo& range : ranges) {
        offsets.push_back(std::exchange(range.offset, 0));
      }
    }
    VkDescriptorSet set = writeSet(ranges);
    vkCmdBindDescriptorSets(commands, kBindPoint, layout_, 0, 1, &set, offsets.size(), offsets.data());
  }
}

}  // namespace rollscope::test
