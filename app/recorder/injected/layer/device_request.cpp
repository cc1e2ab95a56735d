#include "app/recorder/injected/layer/device_request.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace rollscope::layer {
DeviceRequest::DeviceRequest(VkInstance instance, PFN_vkGetInstanceProcAddr get_instance_function,
                             VkPhysicalDevice physical_device, const VkDeviceCreateInfo& original)
    : physical_device_(physical_device),
      get_features_(ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkGetPhysicalDeviceFeatures2)),
      info_(original),
      extensions_(original.ppEnabledExtensionNames, original.ppEnabledExtensionNames + original.enabledExtensionCount) {
  ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkGetPhysicalDeviceFeatures)
  (physical_device, &supported_features_);
  ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkGetPhysicalDeviceProperties)
  (physical_device, &properties_);
  const auto list_extensions =
      ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkEnumerateDeviceExtensionProperties);
  std::uint32_t count = 0;
  list_extensions(physical_device, nullptr, &count, nullptr);
  supported_extensions_.resize(count);
  list_extensions(physical_device, nullptr, &count, supported_extensions_.data());
}

bool DeviceRequest::hasExtension(const char* name) const {
  return std::any_of(extensions_.begin(), extensions_.end(),
                     [name](const char* other) { return std::strcmp(name, other) == 0; });
}

bool DeviceRequest::enableExtension(const char* name) {
  if (hasExtension(name)) {
    return true;
  }
  if (std::none_of(
          supported_extensions_.begin(), supported_extensions_.end(),
          [name](const VkExtensionProperties& other) { return std::strcmp(name, other.extensionName) == 0; })) {
    return false;
  }
  extensions_.push_back(name);
  info_.enabledExtensionCount = extensions_.size();
  info_.ppEnabledExtensionNames = extensions_.data();
  return true;
}

bool DeviceRequest::enableFeature(VkBool32 VkPhysicalDeviceFeatures::*feature) {
  if (supported_features_.*feature == VK_FALSE) {
    return false;
  }
  // A program gives the basic features in one place or the other, never both.
  constexpr VkStructureType kChained = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  if (findInChain<VkPhysicalDeviceFeatures2>(info_.pNext, kChained) != nullptr) {
    auto* chained = featureStructure<VkPhysicalDeviceFeatures2>(kChained);
    if (chained != nullptr) {
      chained->features.*feature = VK_TRUE;
    }
    return chained != nullptr;
  }
  if (info_.pEnabledFeatures != nullptr) {
    features_ = *info_.pEnabledFeatures;
  }
  features_.*feature = VK_TRUE;
  info_.pEnabledFeatures = &features_;
  return true;
}

void DeviceRequest::querySupport(void* feature_structure) const {
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = feature_structure};
  if (get_features_ != nullptr) {
    get_features_(physical_device_, &features);
  }
}

}  // namespace rollscope::layer
