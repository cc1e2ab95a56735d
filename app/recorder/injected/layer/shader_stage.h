#pragma once

#include <algorithm>
#include <cstring>

#include "app/recorder/injected/layer/device_request.h"
#include "capture_format/spirv/module.h"

namespace rollscope::layer {

// The code that a stage gives in place of a module, or null.
inline const VkShaderModuleCreateInfo* inlineCodeOf(const VkPipelineShaderStageCreateInfo& stage) {
  return stage.module == VK_NULL_HANDLE
             ? findInChain<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
             : nullptr;
}

inline void specialize(spirv::Module& module, const VkSpecializationInfo* constants) {
  for (std::uint32_t index = 0; constants != nullptr && index < constants->mapEntryCount; ++index) {
    const VkSpecializationMapEntry& entry = constants->pMapEntries[index];
    std::uint32_t value = 0;
    std::memcpy(&value, static_cast<const char*>(constants->pData) + entry.offset, std::min(entry.size, sizeof value));
    module.specialize(entry.constantID, value);
  }
}

}  // namespace rollscope::layer
