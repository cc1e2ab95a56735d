#include "tests/programs/kernel_runner/binder.h"

#include <filesystem>
#include <fstream>
#include <utility>

#include "tests/programs/kernel_runner/more_memory.h"

namespace rollscope::test {

using samples::require;

constexpr VkPipelineBindPoint kBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE;

Binder::Binder(samples::Gpu& gpu, std::string method)
    : gpu_(gpu),
      method_(std::move(method)),
      type_(method_ == "dynamic" ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
  // Out of order, since dynamic offsets follow the binding numbers and not this list.
  constexpr VkShaderStageFlags kStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT;
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
      {{2, type_, 2, kStages}, {1, type_, 1, kStages}, {0, type_, 1, kStages}}};
  VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, bindings.size(),
                                       bindings.data()};
  if (pushes()) {
    info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  }
  set_layout_ = gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info);
  layout_ = gpu_.makePipelineLayout(std::array{set_layout_, makeMoreMemoryLayout(gpu_)},
                                    std::array{VkPushConstantRange{VK_SHADER_STAGE_COMPUTE_BIT, 0, 8}});
}

std::vector<std::uint32_t> readSpirv(const std::string& file) {
  std::vector<std::uint32_t> words(std::filesystem::file_size(file) / 4);
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(words.data()), words.size() * 4);
  return words;
}

void Binder::draw(VkCommandBuffer commands, const std::string& spirv_file, const VkDescriptorBufferInfo& vertices,
                  const VkDescriptorBufferInfo& source) {
  const VkPipelineRenderingCreateInfo no_targets{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
  const VkPipelineShaderStageCreateInfo stage = gpu_.makeStage(VK_SHADER_STAGE_VERTEX_BIT, readSpirv(spirv_file));
  const VkVertexInputBindingDescription stream{0, 4};
  const VkVertexInputAttributeDescription attribute{0, 0, VK_FORMAT_R32_UINT};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &stream, 1, &attribute};
  const VkPipelineInputAssemblyStateCreateInfo shape{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                     nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineRasterizationStateCreateInfo unseen{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = VK_TRUE,
      .lineWidth = 1};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                    gpu_.makeGraphicsPipeline(
                        "draw", {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &no_targets, 0, 1, &stage, &input,
                                 &shape, nullptr, nullptr, &unseen, nullptr, nullptr, nullptr, nullptr, layout_}));
  VkDescriptorSet set = writeSet({source, source, source, source});
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set, 0, nullptr);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &vertices.offset);
  const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, {1, 1}}, 1};
  vkCmdBeginRendering(commands, &rendering);
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRendering(commands);
}

VkPipeline Binder::pipeline(const std::string& spirv_file) {
  VkPipeline& made = pipelines_[spirv_file];
  if (made == VK_NULL_HANDLE) {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                           .stage = gpu_.makeStage(VK_SHADER_STAGE_COMPUTE_BIT, readSpirv(spirv_file)),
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
