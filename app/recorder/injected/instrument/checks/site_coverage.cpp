#include <vector>

#include "app/recorder/injected/instrument/rewriter.h"

// Notes which of the shader's buffer accesses were executed. The results have a bit for each.
namespace rollscope::spirv {
namespace {

void readSites(Words results, hazards::KernelCheckResult& record) {
  record.sites_executed.assign(results.begin(), results.end());
}

Result<ShaderCheck> instrumentSites(Rewriter& shader) {
  const std::vector<AccessSite>& sites = shader.accesses.sites;
  std::vector<Id> variables;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    if (index % 32 == 0) {
      variables.push_back(shader.declare.privateVariable());
    }
    Code code = shader.before(*sites[index].instruction);
    code.store(variables.back(), code.bitOr(code.load(variables.back()), code.number(1U << index % 32)));
  }
  const std::uint32_t words = variables.size();
  Code& code = shader.epilogue;
  for (std::uint32_t index = 0; index < words; ++index) {
    const Id result = shader.resultPointer(code, code.number(index));
    const Id run = code.load(variables[index]);
    const Id known = code.value(Op::OpLoad, {result, word(spv::MemoryAccessMask::Aligned), 4});
    code.when(code.differ(code.bitOr(known, run), known), [&] { shader.atomic(code, Op::OpAtomicOr, result, {run}); });
  }
  return ShaderCheck{0, [words](const DispatchFacts&) { return CheckPlan{.result_words = words, .read = readSites}; }};
}

}  // namespace

KernelCheck siteCoverage() { return {instrumentSites}; }

}  // namespace rollscope::spirv
