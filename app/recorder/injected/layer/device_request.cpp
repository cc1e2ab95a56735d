#include "app/recorder/injected/layer/device_request.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace rollscope::layer {
namespace {

// Twice the largest structure that can extend VkDeviceCreateInfo.
constexpr std::size_t kLinkBytes = 512;
constexpr std::size_t kSmallestPageBytes = 4096;

// A structure does not state its size, and the program may know newer ones than this build does. So this
// copies more than enough, through a pipe: the kernel stops at an unreadable page, where memcpy would crash.
bool copyLink(const void* from, void* to) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    return false;
  }
  const auto address = reinterpret_cast<std::uintptr_t>(from);
  const std::size_t first_page_bytes = std::min(kLinkBytes, kSmallestPageBytes - address % kSmallestPageBytes);
  syscall(SYS_write, ends[1], address, first_page_bytes);
  syscall(SYS_write, ends[1], address + first_page_bytes, kLinkBytes - first_page_bytes);
  const ssize_t copied = read(ends[0], to, kLinkBytes);
  close(ends[0]);
  close(ends[1]);
  return copied >= static_cast<ssize_t>(first_page_bytes);
}

}  // namespace

DeviceRequest::DeviceRequest(VkInstance instance, PFN_vkGetInstanceProcAddr get_instance_function,
                             VkPhysicalDevice physical_device, const VkDeviceCreateInfo& original)
    : physical_device_(physical_device),
      get_features_(ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkGetPhysicalDeviceFeatures2)),
      info_(original),
      extensions_(original.ppEnabledExtensionNames, original.ppEnabledExtensionNames + original.enabledExtensionCount) {
  ROLLSCOPE_INSTANCE_FUNCTION(get_instance_function, instance, vkGetPhysicalDeviceFeatures)
  (physical_device, &supported_features_);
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

void* DeviceRequest::writableStructure(VkStructureType type) {
  auto* link = reinterpret_cast<VkBaseOutStructure*>(&info_);
  if (findInChain<VkBaseInStructure>(info_.pNext, type) == nullptr) {
    VkBaseOutStructure* added = newLink();
    *added = {type, link->pNext};
    link->pNext = added;
    return added;
  }
  // Every link on the way must be a copy too, so that it can point to the next copy.
  for (; link->sType != type; link = link->pNext) {
    if (!owns(link->pNext)) {
      VkBaseOutStructure* copy = newLink();
      if (!copyLink(link->pNext, copy)) {
        return nullptr;
      }
      link->pNext = copy;
    }
  }
  return link;
}

VkBaseOutStructure* DeviceRequest::newLink() {
  return reinterpret_cast<VkBaseOutStructure*>(links_.emplace_back(kLinkBytes).data());
}

bool DeviceRequest::owns(const void* structure) const {
  return std::any_of(links_.begin(), links_.end(), [&](const auto& link) { return link.data() == structure; });
}

}  // namespace rollscope::layer
