#include <fmt/format.h>

#include "core/analysis/passes.h"
#include "core/analysis/shaders/shader_rules.h"

namespace rollscope {
namespace {

constexpr Rule kShaderSpills{"shader-spills", "A shader keeps variables in memory", Severity::kWarning, kNeedsShaders};

// Scalar registers spill into vector ones, which costs little.
std::optional<std::string> judgeSpills(const Gpu& /*gpu*/, const ShaderUse& shader, const BoundShader& bound) {
  const Count spilled = shader.fromDriver(&CompiledShader::spilled_vgprs);
  const Count bytes = shader.fromDriver(&CompiledShader::scratch_bytes);
  if (!bound.uses_scratch) {
    return std::nullopt;
  }
  return fmt::format("uses {}scratch memory{}, for {}", bytes ? formatCount(*bytes) + " bytes of " : "",
                     bytes ? " a wave" : "",
                     !spilled       ? "spilled registers or a private array"
                     : *spilled > 0 ? countOf(*spilled, "spilled VGPR")
                                    : "a private array");
}

}  // namespace

std::unique_ptr<Pass> makeSpillsRule(const ModelSettings& /*settings*/) {
  return makeShaderRule(
      kShaderSpills, judgeSpills,
      "Keep fewer values alive at once: shorten or split local arrays, index them with constants, and unroll less.");
}

}  // namespace rollscope
