#include <vector>

#include "app/recorder/injected/instrument/rewriter.h"
#include "site_coverage.comp.h"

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
    if (sites[index].space != Space::kBuffer) {
      continue;
    }
    Code code = shader.before(*sites[index].instruction);
    code.store(variables.back(), code.bitOr(code.load(variables.back()), code.number(1U << index % 32)));
  }
  const std::uint32_t words = variables.size();
  const Library library = shader.link(site_coverage_comp);
  Code& code = shader.epilogue;
  for (std::uint32_t index = 0; index < words; ++index) {
    library.call(code, "reportSites", {code.number(index), code.load(variables[index])});
  }
  return ShaderCheck{0, [words](const DispatchFacts&) { return CheckPlan{.result_words = words, .read = readSites}; }};
}

}  // namespace

KernelCheck siteCoverage() { return {instrumentSites}; }

}  // namespace rollscope::spirv
