// Destroys a second instance before it makes a device on the first, as Wine's Direct3D does.

#include <vulkan/vulkan.h>

#include <cstdint>

namespace {

VkInstance makeInstance(VkPhysicalDevice& first_device) {
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = VK_NULL_HANDLE;
  vkCreateInstance(&info, nullptr, &instance);
  std::uint32_t count = 1;
  vkEnumeratePhysicalDevices(instance, &count, &first_device);
  return instance;
}

}  // namespace

int main() {
  VkPhysicalDevice kept = VK_NULL_HANDLE;
  VkPhysicalDevice probed = VK_NULL_HANDLE;
  VkInstance instance = makeInstance(kept);
  vkDestroyInstance(makeInstance(probed), nullptr);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  VkDevice device = VK_NULL_HANDLE;
  const VkResult result = vkCreateDevice(kept, &info, nullptr, &device);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
  return result == VK_SUCCESS ? 0 : 1;
}
