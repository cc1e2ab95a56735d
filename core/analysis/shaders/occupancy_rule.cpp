#include <fmt/format.h>

#include "core/analysis/passes.h"
#include "core/analysis/shaders/occupancy.h"
#include "core/analysis/shaders/shader_rules.h"

namespace rollscope {
namespace {

constexpr Rule kLowOccupancy{"low-occupancy", "Few waves of a shader fit at once", Severity::kInfo, kNeedsShaders};

// A quarter of the slots or less.
std::optional<std::string> judgeOccupancy(const Gpu& gpu, const ShaderUse& /*shader*/, const BoundShader& bound) {
  const WavesPerSimd now = wavesPerSimd(gpu, bound);
  if (now.waves * 4 > gpu.wave_slots) {
    return std::nullopt;
  }
  const std::string fits = fmt::format("fits {} of {} waves on a SIMD", now.waves, gpu.wave_slots);
  if (now.limit == "vgprs") {
    return fmt::format("{}, for its {} VGPRs; {} would leave room for one more", fits, bound.vgprs,
                       vgprsForWaves(gpu, bound, now.waves + 1));
  }
  return fmt::format("{}, for {} bytes of LDS among {}", fits, formatCount(bound.lds_bytes.value_or(0)),
                     countOf(bound.threads, "thread"));
}

}  // namespace

std::unique_ptr<Pass> makeOccupancyRule(const ModelSettings& /*settings*/) {
  return makeShaderRule(
      kLowOccupancy, judgeOccupancy,
      "This matters if the shader waits for memory. For VGPRs, keep fewer values alive at once, or split "
      "the shader. For LDS, use less shared memory, or share it among more threads.");
}

}  // namespace rollscope
