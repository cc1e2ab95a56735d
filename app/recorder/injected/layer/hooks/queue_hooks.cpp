#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/hooks/hooks.h"
#include "app/recorder/injected/layer/session.h"
#include "app/recorder/injected/layer/submission.h"

// What a queue does: submissions, presents and labels.
namespace rollscope::layer {
namespace {

// The two generations of submit structures, behind one set of names.
std::span<const VkCommandBuffer> buffersOf(const VkSubmitInfo& info) {
  return {info.pCommandBuffers, info.commandBufferCount};
}

std::span<const VkCommandBufferSubmitInfo> buffersOf(const VkSubmitInfo2& info) {
  return {info.pCommandBufferInfos, info.commandBufferInfoCount};
}

// What the driver gets in place of the program's own lists, until the call returns.
struct Replacements {
  ChainCopy chain;
  std::list<std::vector<std::uint32_t>> masks;
};

// An added command buffer runs on the devices of the one that it precedes.
void setBuffers(VkSubmitInfo& info, const std::vector<VkCommandBuffer>& buffers, Replacements& replacements) {
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO;
  if (buffers.size() != info.commandBufferCount && findInChain<VkDeviceGroupSubmitInfo>(info.pNext, kType) != nullptr) {
    auto* group = static_cast<VkDeviceGroupSubmitInfo*>(replacements.chain.writable(&info, kType));
    if (group == nullptr) {
      return;
    }
    std::vector<std::uint32_t>& masks = replacements.masks.emplace_back();
    std::size_t original = 0;
    for (VkCommandBuffer buffer : buffers) {
      masks.push_back(group->pCommandBufferDeviceMasks[original]);
      original += buffer == info.pCommandBuffers[original] ? 1 : 0;
    }
    group->commandBufferCount = masks.size();
    group->pCommandBufferDeviceMasks = masks.data();
  }
  info.commandBufferCount = buffers.size();
  info.pCommandBuffers = buffers.data();
}

void setBuffers(VkSubmitInfo2& info, const std::vector<VkCommandBufferSubmitInfo>& buffers,
                Replacements& /*replacements*/) {
  info.commandBufferInfoCount = buffers.size();
  info.pCommandBufferInfos = buffers.data();
}

VkCommandBuffer& handleOf(VkCommandBuffer& entry) { return entry; }
VkCommandBuffer& handleOf(VkCommandBufferSubmitInfo& entry) { return entry.commandBuffer; }

// Adds one batch's command buffers to the submission, and gives the list that the driver should get.
template <typename Info>
auto addBatch(Submission& submission, const Info& info) {
  const Queue& queue = submission.queue();
  const Semaphores semaphores = semaphoresOf(info);
  queue.device().timelines->wait(queue.handle(), semaphores.waits);
  std::vector<typename decltype(buffersOf(info))::value_type> buffers;
  for (auto entry : buffersOf(info)) {
    if (VkCommandBuffer readback = submission.add(handleOf(entry))) {
      handleOf(buffers.emplace_back(entry)) = readback;
    }
    buffers.push_back(entry);
  }
  queue.device().timelines->signal(queue.handle(), semaphores.signals);
  return buffers;
}

template <typename Info>
VkResult submit(Queue& queue, const auto& next, std::uint32_t count, const Info*& batches, VkFence fence) {
  Device& device = queue.device();
  const std::scoped_lock lock(queue.mutex);
  Replacements replacements;
  auto submission = std::make_shared<Submission>(queue);
  std::vector<Info> infos(batches, batches + count);
  std::vector<decltype(addBatch(*submission, *batches))> buffer_lists(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    buffer_lists[index] = addBatch(*submission, infos[index]);
    setBuffers(infos[index], buffer_lists[index], replacements);
  }
  bool begins_frame = false;
  bool ends_frame = false;
  for (const Execution& execution : submission->executions()) {
    begins_frame |= execution.transcript->begins_frame;
    ends_frame |= execution.transcript->ends_frame;
  }
  device.session().noteFrameLabel(begins_frame ? FrameLabel::kBegin : FrameLabel::kNone);
  submission->beforeSubmit();
  device.timelines->signal(queue.handle(), fence);
  const Info* const original = std::exchange(batches, infos.data());
  const VkResult result = next();
  batches = original;
  if (result != VK_SUCCESS) {
    device.abandon(std::move(submission));
  } else if (!submission->executions().empty()) {
    submission->afterSubmit();
    device.session().add(std::move(submission));
    device.session().noteFrameLabel(ends_frame ? FrameLabel::kEnd : FrameLabel::kNone);
  }
  return result;
}

void rememberQueue(Device& device, VkQueue queue, std::uint32_t family, std::uint32_t index) {
  static std::mutex mutex;  // two threads may ask for the same queue
  const std::scoped_lock lock(mutex);
  auto& queues = Queue::Map::global();
  if (queue != VK_NULL_HANDLE && !queues.find(queue)) {
    queues.insert(queue, std::make_shared<Queue>(device, queue, family, index));
  }
}

}  // namespace

void addQueueHooks(Hooks& hooks) {
  hooks.around([](Queue& queue, auto next, auto&... arguments) { return submit(queue, next, arguments...); },
               CALL(vkQueueSubmit), CALL(vkQueueSubmit2, "KHR"));
  hooks.around(
      [](Queue& queue, auto next, auto) {
        const VkResult result = next();
        queue.device().session().notePresent();
        return result;
      },
      CALL(vkQueuePresentKHR));
  hooks.after([](Device& device, auto family, auto index, auto queue) { rememberQueue(device, *queue, family, index); },
              CALL(vkGetDeviceQueue));
  hooks.after([](Device& device, auto info,
                 auto queue) { rememberQueue(device, *queue, info->queueFamilyIndex, info->queueIndex); },
              CALL(vkGetDeviceQueue2));
  hooks.before(
      [](Queue& queue, auto label) {
        const std::scoped_lock lock(queue.mutex);
        queue.labels.push_back(queue.device().session().intern(label->pLabelName));
      },
      CALL(vkQueueBeginDebugUtilsLabelEXT));
  hooks.after(
      [](Queue& queue, auto label) { queue.device().session().noteFrameLabel(frameLabelOf(label->pLabelName)); },
      CALL(vkQueueInsertDebugUtilsLabelEXT));
  hooks.before(
      [](Queue& queue) {
        const std::scoped_lock lock(queue.mutex);
        if (!queue.labels.empty()) {
          queue.labels.pop_back();
        }
      },
      CALL(vkQueueEndDebugUtilsLabelEXT));
}

}  // namespace rollscope::layer
