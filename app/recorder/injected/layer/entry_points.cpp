#include <unistd.h>
#include <vulkan/vk_layer.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include "app/recorder/injected/layer/device.h"
#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/session.h"
#include "app/recorder/protocol/protocol.h"

// How the Vulkan loader reaches the layer, and the lives of instances and devices.
namespace rollscope::layer {
namespace {

using InstanceMap = HandleMap<void*, Instance>;

// The loader passes each layer its instructions in the pNext chain, and expects it to advance them in place.
template <typename Info>
Info* findLoaderInfo(const void* chain, VkStructureType type, VkLayerFunction function) {
  const Info* info = findInChain<Info>(chain, type);
  while (info != nullptr && info->function != function) {
    info = findInChain<Info>(info->pNext, type);
  }
  return const_cast<Info*>(info);
}

VkResult onCreateInstance(const VkInstanceCreateInfo* original, const VkAllocationCallbacks* allocator,
                          VkInstance* instance) {
  auto* link = findLoaderInfo<VkLayerInstanceCreateInfo>(original->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
                                                         VK_LAYER_LINK_INFO);
  if (link == nullptr) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  const PFN_vkGetInstanceProcAddr get_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  // The extensions that the layer enables need Vulkan 1.1. Some devices give the checker addresses only as part of 1.2.
  const bool checks = Session::get() != nullptr && Session::get()->settings().checks != 0;
  VkApplicationInfo application = original->pApplicationInfo != nullptr
                                      ? *original->pApplicationInfo
                                      : VkApplicationInfo{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
  application.apiVersion = std::max(application.apiVersion, checks ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1);
  VkInstanceCreateInfo info = *original;
  info.pApplicationInfo = &application;
  const VkResult result =
      ROLLSCOPE_INSTANCE_FUNCTION(get_function, VK_NULL_HANDLE, vkCreateInstance)(&info, allocator, instance);
  if (result == VK_SUCCESS) {
    const Instance made{*instance, get_function,
                        ROLLSCOPE_INSTANCE_FUNCTION(get_function, *instance, vkDestroyInstance),
                        Translator::of(application, wineMappedFiles())};
    InstanceMap::global().insert(dispatchKey(*instance), std::make_shared<Instance>(made));
  }
  return result;
}

void onDestroyInstance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (const auto instance = handle != VK_NULL_HANDLE ? InstanceMap::global().take(dispatchKey(handle)) : nullptr) {
    instance->destroy(handle, allocator);
  }
}

std::atomic<int> direct3d_devices;

void announceExit(int status, void* /*unused*/) {
  if (direct3d_devices > 0) {
    recorder::notifyLauncher(recorder::Notice::kExiting,
                             std::to_string(getpid()) + " " + std::to_string(status & 0xFF));
  }
}

VkResult onCreateDevice(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks* allocator, VkDevice* handle) {
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  auto* link = findLoaderInfo<VkLayerDeviceCreateInfo>(info->pNext, kType, VK_LAYER_LINK_INFO);
  const auto* callback = findLoaderInfo<VkLayerDeviceCreateInfo>(info->pNext, kType, VK_LOADER_DATA_CALLBACK);
  const auto instance = InstanceMap::global().find(dispatchKey(physical_device));
  if (link == nullptr || callback == nullptr || !instance) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  const VkLayerDeviceLink below = *link->u.pLayerInfo;
  link->u.pLayerInfo = below.pNext;

  auto device = std::make_shared<Device>(Session::get(), *instance, physical_device);
  DeviceRequest request(instance->handle, instance->get_function, physical_device, *info);
  device->beforeCreation(request);
  const auto create = ROLLSCOPE_INSTANCE_FUNCTION(below.pfnNextGetInstanceProcAddr, instance->handle, vkCreateDevice);
  const VkResult result = create(physical_device, &request.info(), allocator, handle);
  if (result == VK_SUCCESS) {
    Device::Map::global().insert(dispatchKey(*handle), device);
    device->afterCreation(*handle, below.pfnNextGetDeviceProcAddr, callback->u.pfnSetDeviceLoaderData);
    Session::drainAtExit();
    direct3d_devices += device->translator().isDirect3d() ? 1 : 0;
    on_exit(announceExit, nullptr);  // runs before the draining
  }
  return result;
}

void onDestroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) {
    return;
  }
  Device& device = Device::of(handle);
  const PFN_vkDestroyDevice destroy = device.driver.vkDestroyDevice;
  if (device.isRecording()) {
    device.driver.vkDeviceWaitIdle(handle);  // the program has waited only for its own work
    device.session().drain();
  }
  direct3d_devices -= device.translator().isDirect3d() ? 1 : 0;
  Device::Map::global().take(dispatchKey(handle));
  destroy(handle, allocator);
}

#define ROLLSCOPE_OFFER(function, hook)                                             \
  if (std::string_view(name) == #function) {                                        \
    return reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##function>(hook)); \
  }

PFN_vkVoidFunction onGetDeviceProcAddr(VkDevice handle, const char* name) {
  ROLLSCOPE_OFFER(vkGetDeviceProcAddr, onGetDeviceProcAddr)
  ROLLSCOPE_OFFER(vkDestroyDevice, onDestroyDevice)
  const Device& device = Device::of(handle);
  const PFN_vkVoidFunction next = device.driver.get_function(handle, name);
  const Hooks::Entry* entry = next != nullptr && device.isRecording() ? Hooks::all().find(name) : nullptr;
  if (next != nullptr && device.isRecording() && Hooks::all().missesWork(name)) {
    device.session().noteUnfollowed(name);
  }
  return entry != nullptr && (device.settings().detailed() || !entry->for_details) ? entry->hook : next;
}

PFN_vkVoidFunction onGetInstanceProcAddr(VkInstance handle, const char* name) {
  ROLLSCOPE_OFFER(vkGetInstanceProcAddr, onGetInstanceProcAddr)
  ROLLSCOPE_OFFER(vkCreateInstance, onCreateInstance)
  ROLLSCOPE_OFFER(vkDestroyInstance, onDestroyInstance)
  ROLLSCOPE_OFFER(vkCreateDevice, onCreateDevice)
  ROLLSCOPE_OFFER(vkGetDeviceProcAddr, onGetDeviceProcAddr)
  const auto instance = handle != VK_NULL_HANDLE ? InstanceMap::global().find(dispatchKey(handle)) : nullptr;
  const PFN_vkVoidFunction next = instance ? instance->get_function(handle, name) : nullptr;
  // Labels and names belong to an instance extension, so the loader looks these device functions up here.
  const bool is_label = next != nullptr && std::strstr(name, "DebugUtils") != nullptr && Session::get() != nullptr;
  const Hooks::Entry* entry = is_label ? Hooks::all().find(name) : nullptr;
  return entry != nullptr ? entry->hook : next;
}

}  // namespace
}  // namespace rollscope::layer

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
  constexpr std::uint32_t kInterfaceVersion = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < kInterfaceVersion) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  pVersionStruct->loaderLayerInterfaceVersion = kInterfaceVersion;
  pVersionStruct->pfnGetInstanceProcAddr = rollscope::layer::onGetInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = rollscope::layer::onGetDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
