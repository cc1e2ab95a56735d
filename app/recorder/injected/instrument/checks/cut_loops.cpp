#include "app/recorder/injected/instrument/rewriter.h"

// Lavapipe ends every loop after one pass once a shader has made 65,535. A last loop, whose count the compiler cannot
// know, shows whether that has happened.
namespace rollscope::spirv {
namespace {

constexpr std::uint32_t kProbePasses = 4;

void readCutLoops(Words results, hazards::KernelCheckResult& record) {
  if (results[0] != 0) {
    record.unchecked_reason =
        "the driver cut its loops short, as lavapipe does after 65,535 passes, so its results may be wrong too";
  }
}

Result<ShaderCheck> instrumentLoops(Rewriter& shader) {
  Code& code = shader.epilogue;
  const Id last_pass = shader.declare.privateVariable();
  code.repeat(code.component(shader.parameter(code, code.number(0)), 0), [&](Id pass) { code.store(last_pass, pass); });
  code.when(code.less(code.load(last_pass), code.number(kProbePasses - 1)),
            [&] { shader.atomic(code, Op::OpAtomicOr, shader.resultPointer(code, code.number(0)), {code.number(1)}); });
  const auto plan = [](const DispatchFacts&) {
    return CheckPlan{.parameters = {{kProbePasses}}, .result_words = 1, .read = readCutLoops};
  };
  return ShaderCheck{1, plan};
}

}  // namespace

KernelCheck cutLoops() { return {instrumentLoops}; }

}  // namespace rollscope::spirv
