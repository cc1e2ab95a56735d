// The semaphores that a batch waits for and signals, from any generation of submit structure.
#pragma once

#include <span>
#include <vector>

#include "app/recorder/injected/layer/device_request.h"

namespace rollscope::layer {

struct SemaphoreUse {
  VkSemaphore semaphore;
  std::uint64_t value;  // meaningful for timeline semaphores only
  VkPipelineStageFlags2 stages;
};

struct Semaphores {
  std::vector<SemaphoreUse> waits;
  std::vector<SemaphoreUse> signals;
};

// For a VkSubmitInfo or a VkBindSparseInfo.
template <typename Info>
Semaphores semaphoresOf(const Info& info) {
  const auto* chained =
      findInChain<VkTimelineSemaphoreSubmitInfo>(info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  const VkTimelineSemaphoreSubmitInfo values = chained != nullptr ? *chained : VkTimelineSemaphoreSubmitInfo{};
  Semaphores semaphores;
  for (std::uint32_t index = 0; index < info.waitSemaphoreCount; ++index) {
    const bool has_value = values.pWaitSemaphoreValues != nullptr && index < values.waitSemaphoreValueCount;
    semaphores.waits.push_back({info.pWaitSemaphores[index], has_value ? values.pWaitSemaphoreValues[index] : 0,
                                VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    if constexpr (requires { info.pWaitDstStageMask; }) {
      semaphores.waits.back().stages = info.pWaitDstStageMask[index];
    }
  }
  for (std::uint32_t index = 0; index < info.signalSemaphoreCount; ++index) {
    const bool has_value = values.pSignalSemaphoreValues != nullptr && index < values.signalSemaphoreValueCount;
    semaphores.signals.push_back({info.pSignalSemaphores[index], has_value ? values.pSignalSemaphoreValues[index] : 0,
                                  VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
  }
  return semaphores;
}

inline Semaphores semaphoresOf(const VkSubmitInfo2& info) {
  Semaphores semaphores;
  for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount)) {
    semaphores.waits.push_back({wait.semaphore, wait.value, wait.stageMask});
  }
  for (const auto& signal : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount)) {
    semaphores.signals.push_back({signal.semaphore, signal.value, signal.stageMask});
  }
  return semaphores;
}

}  // namespace rollscope::layer
