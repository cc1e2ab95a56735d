#include "app/recorder/injected/layer/queue.h"

namespace rollscope::layer {

Chore* Queue::beginChore() {
  const Driver& driver = device_.driver;
  Chore* chore = chores_.take([&](auto add) {
    pool_ = pool_ != VK_NULL_HANDLE ? pool_ : device_.resources().makeCommandPool(family_);
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    Chore made{VK_NULL_HANDLE, device_.resources().makeFence()};
    if (pool_ != VK_NULL_HANDLE && made.fence != VK_NULL_HANDLE &&
        driver.vkAllocateCommandBuffers(device_.handle(), &info, &made.buffer) == VK_SUCCESS) {
      device_.adopt(made.buffer);
      add(made);
    }
  });
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  const bool ready = chore != nullptr && driver.vkResetFences(device_.handle(), 1, &chore->fence) == VK_SUCCESS &&
                     driver.vkBeginCommandBuffer(chore->buffer, &info) == VK_SUCCESS;
  if (!ready) {
    return nullptr;
  }
  device_.handTo(chore->buffer, recorder::Owner::kLayer);
  return chore;
}

bool Queue::submit(const Chore& chore) const {
  device_.handTo(chore.buffer, recorder::Owner::kLayerAlone);
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &chore.buffer};
  return device_.driver.vkEndCommandBuffer(chore.buffer) == VK_SUCCESS &&
         device_.driver.vkQueueSubmit(handle_, 1, &info, chore.fence) == VK_SUCCESS;
}

}  // namespace rollscope::layer
