#pragma once

#include "capture_format/spirv/accesses.h"

namespace rollscope::spirv {

struct RewriteOptions {
  std::uint64_t control_address = 0;  // of the control block in shadow_layout.h
  bool device_clock = false;          // time each workgroup, with VK_KHR_shader_clock
};

struct RewrittenShader {
  std::vector<std::uint32_t> words;
  std::uint32_t bytes_per_cell = 4;  // less if the shader touches parts of words
};

// Makes the shader record each storage-buffer access in shadow memory, which it reaches by device address,
// so that the program's pipeline layout still fits. Slot N describes summary.buffers[N], and the slot after
// the last must be empty. The module keeps only this entry point. An error completes the sentence "The shader
// was not checked because".
Result<RewrittenShader> addShadowMemory(const Module& module, const ShaderAccesses& accesses,
                                        const RewriteOptions& options);

}  // namespace rollscope::spirv
