#include <fmt/format.h>

#include "core/analysis/passes.h"
#include "core/analysis/shaders/occupancy.h"
#include "core/analysis/shaders/shader_rules.h"

namespace rollscope {
namespace {

constexpr Rule kWastedLanes{"wasted-lanes", "Workgroups leave lanes idle", Severity::kInfo, kNeedsShaders};

// Over a quarter of the lanes, in dispatches large enough to fill the GPU's SIMDs. A lone workgroup of one thread is
// the usual way to do a little serial work.
std::optional<std::string> judgeLanes(const Gpu& gpu, const ShaderUse& shader, const BoundShader& bound) {
  const std::uint32_t lanes = wavesPerGroup(bound) * bound.wave_size;
  if (std::uint64_t{bound.threads} * 4 >= std::uint64_t{lanes} * 3 ||
      shader.workgroups < static_cast<double>(shader.uses * gpu.simds())) {
    return std::nullopt;
  }
  return fmt::format("has {} a workgroup in waves of {}, so {} of its lanes do nothing",
                     countOf(bound.threads, "thread"), bound.wave_size, formatShare(lanes - bound.threads, lanes));
}

}  // namespace

std::unique_ptr<Pass> makeWastedLanesRule(const ModelSettings& /*settings*/) {
  return makeShaderRule(kWastedLanes, judgeLanes,
                        "Make the workgroup's size a multiple of 64, and dispatch fewer of them.");
}

}  // namespace rollscope
