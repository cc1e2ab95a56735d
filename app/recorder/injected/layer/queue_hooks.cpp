#include "app/recorder/injected/layer/hooks.h"
#include "app/recorder/injected/layer/session.h"
#include "app/recorder/injected/layer/submission.h"

namespace rollscope::layer {
namespace {

// The two generations of submit structures, behind one set of names.
std::span<const VkCommandBuffer> buffersOf(const VkSubmitInfo& info) {
  return {info.pCommandBuffers, info.commandBufferCount};
}

std::span<const VkCommandBufferSubmitInfo> buffersOf(const VkSubmitInfo2& info) {
  return {info.pCommandBufferInfos, info.commandBufferInfoCount};
}

void setBuffers(VkSubmitInfo& info, const std::vector<VkCommandBuffer>& buffers) {
  info.commandBufferCount = buffers.size();
  info.pCommandBuffers = buffers.data();
}

void setBuffers(VkSubmitInfo2& info, const std::vector<VkCommandBufferSubmitInfo>& buffers) {
  info.commandBufferInfoCount = buffers.size();
  info.pCommandBufferInfos = buffers.data();
}

VkCommandBuffer& handleOf(VkCommandBuffer& entry) { return entry; }
VkCommandBuffer& handleOf(VkCommandBufferSubmitInfo& entry) { return entry.commandBuffer; }

// Adds one batch's command buffers to the submission, and gives the list that the driver should get.
template <typename Info>
auto addBatch(Submission& submission, const Info& info) {
  Addon* addon = submission.queue().device().addon();
  const Semaphores semaphores = addon != nullptr ? semaphoresOf(info) : Semaphores{};
  if (addon != nullptr) {
    addon->onWait(submission.queue().handle(), semaphores.waits);
  }
  std::vector<typename decltype(buffersOf(info))::value_type> buffers;
  for (auto entry : buffersOf(info)) {
    if (VkCommandBuffer readback = submission.add(handleOf(entry))) {
      handleOf(buffers.emplace_back(entry)) = readback;
    }
    buffers.push_back(entry);
  }
  if (addon != nullptr) {
    addon->onSignal(submission.queue().handle(), semaphores.signals);
  }
  return buffers;
}

template <auto kNext, typename Info>
VkResult onQueueSubmit(VkQueue handle, std::uint32_t count, const Info* original, VkFence fence) {
  Queue& queue = Queue::of(handle);
  Device& device = queue.device();
  auto submission = std::make_shared<Submission>(queue);
  std::vector<Info> infos(original, original + count);
  std::vector<decltype(addBatch(*submission, *original))> buffer_lists(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    buffer_lists[index] = addBatch(*submission, infos[index]);
    setBuffers(infos[index], buffer_lists[index]);
  }
  submission->beforeSubmit();
  const VkResult result = (device.next.*kNext)(handle, count, infos.data(), fence);
  if (result != VK_SUCCESS) {
    device.abandon(std::move(submission));
  } else if (!submission->executions().empty()) {
    submission->afterSubmit();
    device.session().add(std::move(submission));
  }
  return result;
}

VkResult onQueuePresent(VkQueue handle, const VkPresentInfoKHR* info) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.vkQueuePresentKHR(handle, info);
  device.session().endFrame();
  return result;
}

void rememberQueue(Device& device, VkQueue queue, std::uint32_t family, std::uint32_t index) {
  static std::mutex mutex;  // two threads may ask for the same queue
  const std::scoped_lock lock(mutex);
  auto& queues = HandleMap<VkQueue, Queue>::global();
  if (queue != VK_NULL_HANDLE && !queues.find(queue)) {
    queues.insert(queue, std::make_shared<Queue>(device, queue, family, index));
  }
}

void onGetDeviceQueue(VkDevice handle, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  Device& device = Device::of(handle);
  device.next.vkGetDeviceQueue(handle, family, index, queue);
  rememberQueue(device, *queue, family, index);
}

void onGetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  Device& device = Device::of(handle);
  device.next.vkGetDeviceQueue2(handle, info, queue);
  rememberQueue(device, *queue, info->queueFamilyIndex, info->queueIndex);
}

void onQueueBeginLabel(VkQueue handle, const VkDebugUtilsLabelEXT* label) {
  Queue& queue = Queue::of(handle);
  queue.labels.push_back(queue.device().session().intern(label->pLabelName));
  if (const auto next = queue.device().next.vkQueueBeginDebugUtilsLabelEXT) {
    next(handle, label);
  }
}

void onQueueEndLabel(VkQueue handle) {
  Queue& queue = Queue::of(handle);
  if (!queue.labels.empty()) {
    queue.labels.pop_back();
  }
  if (const auto next = queue.device().next.vkQueueEndDebugUtilsLabelEXT) {
    next(handle);
  }
}

}  // namespace

std::span<const Intercept> queueHooks() {
  static const Intercept kHooks[] = {ROLLSCOPE_HOOK(vkQueueSubmit, onQueueSubmit<&Functions::vkQueueSubmit>),
                                     ROLLSCOPE_HOOK(vkQueueSubmit2, onQueueSubmit<&Functions::vkQueueSubmit2>),
                                     ROLLSCOPE_HOOK(vkQueueSubmit2KHR, onQueueSubmit<&Functions::vkQueueSubmit2KHR>),
                                     ROLLSCOPE_HOOK(vkQueuePresentKHR, onQueuePresent),
                                     ROLLSCOPE_HOOK(vkGetDeviceQueue, onGetDeviceQueue),
                                     ROLLSCOPE_HOOK(vkGetDeviceQueue2, onGetDeviceQueue2),
                                     ROLLSCOPE_HOOK(vkQueueBeginDebugUtilsLabelEXT, onQueueBeginLabel),
                                     ROLLSCOPE_HOOK(vkQueueEndDebugUtilsLabelEXT, onQueueEndLabel)};
  return kHooks;
}

}  // namespace rollscope::layer
