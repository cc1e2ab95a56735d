// What the layer knows of a compute shader.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <vector>

#include "app/recorder/injected/instrument/kernel_check.h"
#include "capture_format/rscap/hazards.h"

namespace rollscope::layer {

// The shader of a compute pipeline: the buffers that it touches, and the checks that were put into it.
struct Kernel {
  VkPipeline handle = VK_NULL_HANDLE;
  hazards::TracedShader shader;
  std::vector<spirv::ShaderCheck> checks;  // none if the shader runs unchanged
  std::string rewrite_failure;

  const std::string& uncheckedReason() const {
    return rewrite_failure.empty() ? shader.unread_reason : rewrite_failure;
  }
};

}  // namespace rollscope::layer
