// Adds extensions and features to a device before it is created.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

#include "app/recorder/injected/layer/chain.h"

#define ROLLSCOPE_INSTANCE_FUNCTION(get_function, instance, name) \
  reinterpret_cast<PFN_##name>((get_function)(instance, #name))

namespace rollscope::layer {

// The program's VkDeviceCreateInfo, with what the recorder needs added to it. The program's own
// structures may be in read-only memory, so they are copied and never written.
class DeviceRequest {
 public:
  DeviceRequest(VkInstance instance, PFN_vkGetInstanceProcAddr get_instance_function, VkPhysicalDevice physical_device,
                const VkDeviceCreateInfo& original);
  DeviceRequest(const DeviceRequest&) = delete;
  DeviceRequest& operator=(const DeviceRequest&) = delete;

  // Each returns false, and changes nothing, if the device cannot oblige.
  bool enableExtension(const char* name);
  bool enableFeature(VkBool32 VkPhysicalDeviceFeatures::*feature);

  // Fills in a feature structure whose sType is set with what the device supports.
  void querySupport(void* feature_structure) const;
  // A writable copy of the program's structure of this type, or a zeroed one that is added to the chain.
  // Null if the chain cannot be copied.
  template <typename T>
  T* featureStructure(VkStructureType type) {
    return static_cast<T*>(chain_.writable(&info_, type));
  }

  // The switch of a feature that Vulkan 1.2 took over from an extension, in whichever structure may be used: a chain
  // may not hold both. Null where featureStructure() is.
  template <typename Features>
  VkBool32* promotedFeature(VkStructureType type, VkBool32 Features::*own,
                            VkBool32 VkPhysicalDeviceVulkan12Features::*core) {
    constexpr VkStructureType kCoreType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    const auto within = [](auto* features, auto member) {
      return features != nullptr ? &(features->*member) : nullptr;
    };
    return findInChain<VkPhysicalDeviceVulkan12Features>(info_.pNext, kCoreType) != nullptr
               ? within(featureStructure<VkPhysicalDeviceVulkan12Features>(kCoreType), core)
               : within(featureStructure<Features>(type), own);
  }

  bool hasExtension(const char* name) const;
  std::uint32_t deviceVersion() const { return properties_.apiVersion; }
  const VkDeviceCreateInfo& info() const { return info_; }

 private:
  VkPhysicalDevice physical_device_;
  PFN_vkGetPhysicalDeviceFeatures2 get_features_;
  VkDeviceCreateInfo info_;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceFeatures features_{};
  VkPhysicalDeviceFeatures supported_features_{};
  std::vector<VkExtensionProperties> supported_extensions_;
  std::vector<const char*> extensions_;
  ChainCopy chain_;
};

}  // namespace rollscope::layer
