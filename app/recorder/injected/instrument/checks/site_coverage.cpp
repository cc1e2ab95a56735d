#include "app/recorder/injected/instrument/rewriter.h"

// Notes which suspect sites were executed.
namespace rollscope::spirv {
namespace {

Result<ShaderCheck> instrumentSites(Rewriter& shader) {
  const Id bits = shader.declare.privateVariable();
  for (const AccessSite& site : shader.accesses.sites) {
    if (site.suspect_bit != 0) {
      Code code = shader.before(*site.instruction);
      code.store(bits, code.bitOr(code.load(bits), code.number(site.suspect_bit)));
    }
  }
  Code& code = shader.epilogue;
  const Id result = shader.resultPointer(code, code.number(0));
  const Id run = code.load(bits);
  const Id known = code.value(Op::OpLoad, {result, word(spv::MemoryAccessMask::Aligned), 4});
  code.when(code.differ(code.bitOr(known, run), known), [&] { shader.atomic(code, Op::OpAtomicOr, result, {run}); });
  const auto plan = [](const DispatchFacts&) {
    return CheckPlan{.result_words = 1,
                     .read = [](Words results, hazards::Check& record) { record.sites_run = results[0]; }};
  };
  return ShaderCheck{0, plan};
}

}  // namespace

KernelCheck siteCoverage() { return {instrumentSites}; }

}  // namespace rollscope::spirv
