#include "core/analysis/shaders/occupancy.h"

#include <algorithm>

namespace rollscope {
namespace {

std::uint32_t roundedUpTo(std::uint32_t amount, std::uint32_t step) { return (amount + step - 1) / step * step; }

// A register file holds twice as many registers for waves of half the width.
std::uint32_t forWaveSize(const BoundShader& shader, std::uint32_t for_wave64) {
  return for_wave64 * 64 / shader.wave_size;
}

std::uint32_t vgprStep(const Gpu& gpu, const BoundShader& shader) {
  return forWaveSize(shader, gpu.family >= Family::kGfx10_3 ? gpu.vgprs / 64 : 4);
}

}  // namespace

WavesPerSimd wavesPerSimd(const Gpu& gpu, const BoundShader& shader) {
  constexpr std::uint32_t kSgprs = 800, kSgprStep = 16, kBytesPerInput = 48, kSimdsSharingLds = 4;
  WavesPerSimd least{gpu.wave_slots, "slots"};
  const auto limit = [&](std::uint32_t waves, std::string_view name) {
    least = waves < least.waves ? WavesPerSimd{std::max(waves, 1U), name} : least;
  };
  limit(forWaveSize(shader, gpu.vgprs) / roundedUpTo(shader.vgprs, vgprStep(gpu, shader)), "vgprs");
  if (shader.sgprs > 0) {
    limit(kSgprs / roundedUpTo(shader.sgprs, kSgprStep), "sgprs");
  }

  // As Mesa does, this leaves out the LDS of vertex stages, and shares a workgroup's evenly among its waves.
  const std::uint32_t lds = (gpu.family >= Family::kGfx10 ? 128 : 64) * 1024;
  const std::uint32_t step = gpu.family >= Family::kGfx10_3 ? 1024 : 512;
  const std::uint32_t per_wave =
      shader.stage == ShaderStage::kCompute
          ? roundedUpTo(shader.lds_bytes.value_or(0), step) / std::max(wavesPerGroup(shader), 1U)
          : roundedUpTo(shader.inputs * kBytesPerInput, step);
  if (per_wave > 0) {
    limit(roundedUpTo(lds / kSimdsSharingLds, per_wave) / per_wave, "lds");
  }
  return least;
}

std::uint32_t vgprsForWaves(const Gpu& gpu, const BoundShader& shader, std::uint32_t waves) {
  const std::uint32_t step = vgprStep(gpu, shader);
  return forWaveSize(shader, gpu.vgprs) / waves / step * step;
}

}  // namespace rollscope
