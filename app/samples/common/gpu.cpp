#include "app/samples/common/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace rollscope::samples {
namespace {

int preference(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return 0;
    default:
      return 1;
  }
}

VkPhysicalDevice bestDevice(VkInstance instance) {
  std::uint32_t count = 0;
  if (vkEnumeratePhysicalDevices(instance, &count, nullptr) != VK_SUCCESS || count == 0) {
    throw std::runtime_error("no Vulkan device was found; install a driver, such as mesa-vulkan-drivers");
  }
  std::vector<VkPhysicalDevice> devices(count);
  require(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "vkEnumeratePhysicalDevices");
  return *std::max_element(devices.begin(), devices.end(),
                           [](VkPhysicalDevice a, VkPhysicalDevice b) { return preference(a) < preference(b); });
}

std::uint32_t queueFamily(VkPhysicalDevice device, VkQueueFlags flags) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  for (std::uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & flags) == flags) {
      return family;
    }
  }
  throw std::runtime_error("the Vulkan device has no queue for this kind of work");
}

template <typename Function>
void loadFunction(VkInstance instance, const char* name, Function& function) {
  function = reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

}  // namespace

void require(VkResult result, const char* call) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(fmt::format("{} failed with VkResult {}", call, static_cast<int>(result)));
  }
}

Gpu::Gpu(const char* program, VkQueueFlags queue_flags, const DeviceNeeds& needs) {
  createInstance(program, needs.api_version);
  createDevice(queue_flags, needs);
  fence_ = make(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

Gpu::~Gpu() {
  vkDeviceWaitIdle(device_);
  std::for_each(cleanups_.rbegin(), cleanups_.rend(), [](const auto& cleanup) { cleanup(); });
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Gpu::createInstance(const char* program, std::uint32_t api_version) {
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = program, .apiVersion = api_version};
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;  // the loader itself provides it
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
    throw std::runtime_error("no Vulkan driver was found; install one, such as mesa-vulkan-drivers");
  }
  require(result, "vkCreateInstance");
  loadFunction(instance_, "vkSetDebugUtilsObjectNameEXT", set_name_);
  loadFunction(instance_, "vkCmdBeginDebugUtilsLabelEXT", begin_label_);
  loadFunction(instance_, "vkCmdEndDebugUtilsLabelEXT", end_label_);
}

void Gpu::createDevice(VkQueueFlags queue_flags, const DeviceNeeds& needs) {
  physical_device_ = bestDevice(instance_);
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical_device_, &properties);
  device_name_ = properties.deviceName;

  const std::uint32_t family = queueFamily(physical_device_, queue_flags);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = needs.features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(needs.extensions.size()),
                                .ppEnabledExtensionNames = needs.extensions.data()};
  require(vkCreateDevice(physical_device_, &info, nullptr, &device_), "vkCreateDevice");
  vkGetDeviceQueue(device_, family, 0, &queue_);
  pool_ =
      make(vkCreateCommandPool, vkDestroyCommandPool,
           VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family});
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& requirements, Memory memory, bool by_address) {
  const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool host = memory == Memory::kHost;
  const VkMemoryPropertyFlags needed = host ? kMappable : 0;
  const VkMemoryPropertyFlags wanted = host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkPhysicalDeviceMemoryProperties properties;
  vkGetPhysicalDeviceMemoryProperties(physical_device_, &properties);
  for (const VkMemoryPropertyFlags flags : {needed | wanted, needed}) {
    for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
      if ((requirements.memoryTypeBits >> type & 1) != 0 &&
          (properties.memoryTypes[type].propertyFlags & flags) == flags) {
        return make(vkAllocateMemory, vkFreeMemory,
                    VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .pNext = by_address ? &addressed : nullptr,
                                         .allocationSize = requirements.size,
                                         .memoryTypeIndex = type});
      }
    }
  }
  throw std::runtime_error("the Vulkan device has no suitable kind of memory");
}

Buffer Gpu::makeBuffer(const char* name, VkDeviceSize size_bytes, VkBufferUsageFlags usage, Memory memory) {
  Buffer buffer;
  buffer.handle =
      make(vkCreateBuffer, vkDestroyBuffer,
           VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size_bytes, .usage = usage});
  setName(VK_OBJECT_TYPE_BUFFER, buffer.handle, name);
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device_, buffer.handle, &requirements);
  VkDeviceMemory storage = allocate(requirements, memory, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
  require(vkBindBufferMemory(device_, buffer.handle, storage, 0), "vkBindBufferMemory");
  if (memory == Memory::kHost) {
    require(vkMapMemory(device_, storage, 0, VK_WHOLE_SIZE, 0, &buffer.mapped), "vkMapMemory");
  }
  return buffer;
}

Image Gpu::makeImage(VkFormat format, VkExtent2D extent, VkImageUsageFlags usage, VkImageAspectFlags aspect,
                     VkImageCreateFlags flags) {
  Image image;
  image.handle = make(vkCreateImage, vkDestroyImage,
                      VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                        .flags = flags,
                                        .imageType = VK_IMAGE_TYPE_2D,
                                        .format = format,
                                        .extent = {extent.width, extent.height, 1},
                                        .mipLevels = 1,
                                        .arrayLayers = 1,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .usage = usage});
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device_, image.handle, &requirements);
  require(vkBindImageMemory(device_, image.handle, allocate(requirements, Memory::kDevice), 0), "vkBindImageMemory");
  image.view = make(vkCreateImageView, vkDestroyImageView,
                    VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                          .image = image.handle,
                                          .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                          .format = format,
                                          .subresourceRange = {aspect, 0, 1, 0, 1}});
  return image;
}

VkPipelineShaderStageCreateInfo Gpu::makeStage(VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv) {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = make(vkCreateShaderModule, vkDestroyShaderModule, info),
          .pName = "main"};
}

VkDescriptorSetLayout Gpu::makeSetLayout(std::span<const VkDescriptorSetLayoutBinding> bindings) {
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                              .pBindings = bindings.data()});
}

VkDescriptorSet Gpu::makeSet(VkDescriptorSetLayout layout, VkDescriptorPoolSize size) {
  const VkDescriptorPoolCreateInfo pool{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
  const VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  require(vkAllocateDescriptorSets(device_, &allocation, &set), "vkAllocateDescriptorSets");
  return set;
}

VkDescriptorSet Gpu::makeStorageSet(VkDescriptorSetLayout layout, std::span<const Buffer> buffers) {
  VkDescriptorSet set =
      makeSet(layout, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, static_cast<std::uint32_t>(buffers.size())});
  for (std::uint32_t binding = 0; binding < buffers.size(); ++binding) {
    const VkDescriptorBufferInfo buffer{buffers[binding].handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
  return set;
}

VkPipelineLayout Gpu::makePipelineLayout(std::span<const VkDescriptorSetLayout> sets,
                                         std::span<const VkPushConstantRange> constants) {
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                         .pSetLayouts = sets.data(),
                                         .pushConstantRangeCount = static_cast<std::uint32_t>(constants.size()),
                                         .pPushConstantRanges = constants.data()});
}

VkPipeline Gpu::makeKernel(const char* name, std::span<const std::uint32_t> spirv, VkPipelineLayout layout,
                           const VkSpecializationInfo* constants) {
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = makeStage(VK_SHADER_STAGE_COMPUTE_BIT, spirv),
                                   .layout = layout};
  info.stage.pSpecializationInfo = constants;
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
  return keep(pipeline, name);
}

VkPipeline Gpu::makeGraphicsPipeline(const char* name, const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
  return keep(pipeline, name);
}

VkPipeline Gpu::makeTrianglePipeline(const char* name, std::span<const VkPipelineShaderStageCreateInfo> stages,
                                     std::span<const VkPipelineColorBlendAttachmentState> blends,
                                     VkGraphicsPipelineCreateInfo info) {
  const VkPipelineVertexInputStateCreateInfo vertices{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = static_cast<std::uint32_t>(blends.size()),
                                                  .pAttachments = blends.data()};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = dynamic_states.size(),
                                                 .pDynamicStates = dynamic_states.data()};
  info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
  info.stageCount = stages.size();
  info.pStages = stages.data();
  info.pVertexInputState = &vertices;
  info.pInputAssemblyState = &assembly;
  info.pViewportState = &viewport;
  info.pMultisampleState = &samples;
  info.pColorBlendState = &blend;
  info.pDynamicState = &dynamic;
  return makeGraphicsPipeline(name, info);
}

VkPipeline Gpu::keep(VkPipeline pipeline, const char* name) {
  own(pipeline, vkDestroyPipeline);
  setName(VK_OBJECT_TYPE_PIPELINE, pipeline, name);
  return pipeline;
}

void Gpu::setName(VkObjectType type, const void* handle, const char* name) const {
  const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .objectType = type,
                                           .objectHandle = reinterpret_cast<std::uint64_t>(handle),
                                           .pObjectName = name};
  set_name_(device_, &info);
}

void Gpu::beginLabel(VkCommandBuffer commands, const char* name) const {
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
  begin_label_(commands, &label);
}

void Gpu::endLabel(VkCommandBuffer commands) const { end_label_(commands); }

VkCommandBuffer Gpu::begin() {
  if (command_buffers_in_use_ == command_buffers_.size()) {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    require(vkAllocateCommandBuffers(device_, &info, &command_buffers_.emplace_back()), "vkAllocateCommandBuffers");
  }
  VkCommandBuffer commands = command_buffers_[command_buffers_in_use_++];
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  require(vkBeginCommandBuffer(commands, &info), "vkBeginCommandBuffer");
  return commands;
}

void Gpu::submitWithFence(VkCommandBuffer commands, VkFence fence) {
  require(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue_, 1, &info, fence), "vkQueueSubmit");
}

void Gpu::submit(VkCommandBuffer commands) { submitWithFence(commands, VK_NULL_HANDLE); }

void Gpu::finish(VkCommandBuffer commands) {
  submitWithFence(commands, fence_);
  require(vkWaitForFences(device_, 1, &fence_, VK_TRUE, UINT64_MAX), "vkWaitForFences");
  require(vkResetFences(device_, 1, &fence_), "vkResetFences");
  require(vkResetCommandPool(device_, pool_, 0), "vkResetCommandPool");
  command_buffers_in_use_ = 0;
}

void memoryBarrier(VkCommandBuffer commands, Access before, Access after) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = before.kinds, .dstAccessMask = after.kinds};
  vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace rollscope::samples
