// The Vulkan set-up that the samples and the tests' programs share.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace rollscope::samples {

// Throws std::runtime_error unless `result` is VK_SUCCESS.
void require(VkResult result, const char* call);

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* mapped = nullptr;  // null in device memory
};

struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
};

struct Access {
  VkPipelineStageFlags stages;
  VkAccessFlags kinds;
};

enum class Memory { kDevice, kHost };

struct DeviceNeeds {
  std::uint32_t api_version = VK_API_VERSION_1_1;
  std::span<const char* const> extensions;
  const void* features = nullptr;  // a pNext chain
};

// The machine's best Vulkan device with one queue, and the owner of everything made on it.
class Gpu {
 public:
  Gpu(const char* program, VkQueueFlags queue_flags, const DeviceNeeds& needs = {});
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  VkDevice device() const { return device_; }
  VkQueue queue() const { return queue_; }
  VkCommandPool commandPool() const { return pool_; }
  const std::string& deviceName() const { return device_name_; }

  // For the many objects that Vulkan makes and destroys in the same way.
  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    require(create(device_, &info, nullptr, &handle), "creating a Vulkan object");
    own(handle, destroy);
    return handle;
  }

  template <typename Handle>
  void own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanups_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
  }

  Buffer makeBuffer(const char* name, VkDeviceSize size_bytes, VkBufferUsageFlags usage, Memory memory);
  Image makeImage(VkFormat format, VkExtent2D extent, VkImageUsageFlags usage, VkImageAspectFlags aspect,
                  VkImageCreateFlags flags = 0);
  VkPipelineShaderStageCreateInfo makeStage(VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv);
  VkDescriptorSetLayout makeSetLayout(std::span<const VkDescriptorSetLayoutBinding> bindings);
  VkDescriptorSet makeSet(VkDescriptorSetLayout layout, VkDescriptorPoolSize size);
  // Binding i is the whole of buffers[i].
  VkDescriptorSet makeStorageSet(VkDescriptorSetLayout layout, std::span<const Buffer> buffers);
  VkPipelineLayout makePipelineLayout(std::span<const VkDescriptorSetLayout> sets,
                                      std::span<const VkPushConstantRange> constants);
  VkPipeline makeKernel(const char* name, std::span<const std::uint32_t> spirv, VkPipelineLayout layout,
                        const VkSpecializationInfo* constants = nullptr);
  VkPipeline makeGraphicsPipeline(const char* name, const VkGraphicsPipelineCreateInfo& info);
  // Completes `info` for a list of triangles without vertex buffers, with one sample and a dynamic viewport and
  // scissor.
  VkPipeline makeTrianglePipeline(const char* name, std::span<const VkPipelineShaderStageCreateInfo> stages,
                                  std::span<const VkPipelineColorBlendAttachmentState> blends,
                                  VkGraphicsPipelineCreateInfo info);

  void setName(VkObjectType type, const void* handle, const char* name) const;
  void beginLabel(VkCommandBuffer commands, const char* name) const;
  void endLabel(VkCommandBuffer commands) const;

  // A command buffer that is ready for recording, and lasts until the next finish().
  VkCommandBuffer begin();
  void submit(VkCommandBuffer commands);
  // Submits, and waits for this and all earlier work.
  void finish(VkCommandBuffer commands);

 private:
  void createInstance(const char* program, std::uint32_t api_version);
  void createDevice(VkQueueFlags queue_flags, const DeviceNeeds& needs);
  VkDeviceMemory allocate(const VkMemoryRequirements& requirements, Memory memory, bool by_address = false);
  VkPipeline keep(VkPipeline pipeline, const char* name);
  void submitWithFence(VkCommandBuffer commands, VkFence fence);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;
  std::string device_name_;
  PFN_vkSetDebugUtilsObjectNameEXT set_name_ = nullptr;
  PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_ = nullptr;
  PFN_vkCmdEndDebugUtilsLabelEXT end_label_ = nullptr;
  std::vector<VkCommandBuffer> command_buffers_;
  std::size_t command_buffers_in_use_ = 0;
  std::vector<std::function<void()>> cleanups_;
};

void memoryBarrier(VkCommandBuffer commands, Access before, Access after);

}  // namespace rollscope::samples
