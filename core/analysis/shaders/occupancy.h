// How many waves of a shader fit a SIMD at once, and what limits that.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/hardware/gpu.h"
#include "core/model/frame_parts.h"

namespace rollscope {

struct WavesPerSimd {
  std::uint32_t waves = 0;
  std::string_view limit;  // "slots", "vgprs", "sgprs" or "lds"
};

WavesPerSimd wavesPerSimd(const Gpu& gpu, const BoundShader& shader);

// The most VGPRs with which that many waves fit.
std::uint32_t vgprsForWaves(const Gpu& gpu, const BoundShader& shader, std::uint32_t waves);

// The waves that a compute shader's workgroup takes.
inline std::uint32_t wavesPerGroup(const BoundShader& shader) {
  return (shader.threads + shader.wave_size - 1) / shader.wave_size;
}

}  // namespace rollscope
