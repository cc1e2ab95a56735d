// Prints the first Vulkan device's name and driver, a line each, or exits 1 if there is none. The
// launcher runs it on a virtual Radeon to learn whether the installed Mesa knows that GPU.

#include <vulkan/vulkan_core.h>

#include <cstdio>

int main() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo request{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&request, nullptr, &instance) != VK_SUCCESS) {
    return 1;
  }
  uint32_t count = 1;
  VkPhysicalDevice device = VK_NULL_HANDLE;
  const bool found = vkEnumeratePhysicalDevices(instance, &count, &device) >= VK_SUCCESS && count == 1;
  if (found) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    std::printf("%s\n%s %s\n", properties.properties.deviceName, driver.driverName, driver.driverInfo);
  }
  vkDestroyInstance(instance, nullptr);
  return found ? 0 : 1;
}
