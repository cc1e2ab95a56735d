#include "app/recorder/injected/instrument/rewriter.h"
#include "cut_loops.comp.h"

// Lavapipe ends every loop after one pass once a shader has made 65,535. A last loop, whose count the compiler cannot
// know, shows whether that has happened.
namespace rollscope::spirv {
namespace {

constexpr std::uint32_t kProbePasses = 0b1111;  // a bit for each

void readCutLoops(Words results, hazards::KernelCheckResult& record) {
  if (results[0] != 0) {
    record.unchecked_reason =
        "the driver cut its loops short, as lavapipe does after 65,535 passes, so its results may be wrong too";
  }
}

Result<ShaderCheck> instrumentLoops(Rewriter& shader) {
  shader.link(cut_loops_comp).call(shader.epilogue, "probeLoops");
  const auto plan = [](const DispatchFacts&) {
    return CheckPlan{.parameters = {{kProbePasses}}, .result_words = 1, .read = readCutLoops};
  };
  return ShaderCheck{1, plan};
}

}  // namespace

KernelCheck cutLoops() { return {instrumentLoops}; }

}  // namespace rollscope::spirv
