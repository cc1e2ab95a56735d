// Binds a kernel's buffers in each of the ways that Vulkan offers.
#pragma once

#include <array>
#include <map>

#include "app/samples/common/gpu.h"

namespace rollscope::test {

// Binds a kernel and two buffer ranges: to bindings 0 and 1, and again as an array of two at binding 2.
// The method is "set", "copy", "template", "dynamic", "push" or "push-template".
class Binder {
 public:
  Binder(samples::Gpu& gpu, std::string method);

  void bind(VkCommandBuffer commands, const std::string& spirv_file, const VkDescriptorBufferInfo& source,
            const VkDescriptorBufferInfo& destination);
  // Three vertices, with a vertex shader that may read binding 0.
  void draw(VkCommandBuffer commands, const std::string& spirv_file, const VkDescriptorBufferInfo& vertices,
            const VkDescriptorBufferInfo& source);
  VkPipelineLayout layout() const { return layout_; }

 private:
  using Ranges = std::array<VkDescriptorBufferInfo, 4>;

  bool pushes() const { return method_.starts_with("push"); }
  VkPipeline pipeline(const std::string& spirv_file);
  VkDescriptorSet allocateSet();
  VkDescriptorUpdateTemplate makeTemplate();
  VkDescriptorSet writeSet(const Ranges& ranges);
  VkWriteDescriptorSet writeOf(VkDescriptorSet set, const Ranges& ranges) const;

  samples::Gpu& gpu_;
  std::string method_;
  VkDescriptorType type_;
  VkDescriptorSetLayout set_layout_;
  VkPipelineLayout layout_;
  std::map<std::string, VkPipeline> pipelines_;
};

}  // namespace rollscope::test
