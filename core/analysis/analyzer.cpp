#include "core/analysis/analyzer.h"

#include <algorithm>

#include "core/analysis/passes.h"

namespace rollscope {

Analyzer::Analyzer(const ModelSettings& settings) {
  constexpr MakePass* kPasses[] = {
      makeDamagePass, makeCountPass, makeCausePass,    makeStarvationPass, makeWhatIfPass, makeRedundancyPass,
      makeTracePass,  makeCheckPass, makeDispatchPass, makeTimingPass,     makeRacePass,
  };
  for (MakePass* const make : kPasses) {
    passes_.push_back(make(settings));
  }
}

void Analyzer::add(const Capture& capture, const Block& block) {
  for (const auto& pass : passes_) {
    pass->add(capture, block);
  }
}

Report Analyzer::report(const Capture& capture) const {
  Report report;
  for (const auto& pass : passes_) {
    for (const Rule* const rule : pass->rules()) {
      report.setCoverage(*rule, Coverage::kUnchecked, "it needs " + std::string(rule->needs));
    }
    pass->finish(capture, report);
  }
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const Finding& a, const Finding& b) { return a.rule->severity < b.rule->severity; });
  return report;
}

Report analyze(const Capture& capture, const ModelSettings& settings) {
  Analyzer analyzer(settings);
  for (const auto& block : capture.blocks) {
    analyzer.add(capture, *block);
  }
  return analyzer.report(capture);
}

const std::vector<const Rule*>& allRules() {
  static const auto rules = [] {
    std::vector<const Rule*> all;
    for (const RuleStatus& status : analyze({}).rules) {
      all.push_back(status.rule);
    }
    return all;
  }();
  return rules;
}

const Rule* findRule(std::string_view id) {
  const auto found =
      std::find_if(allRules().begin(), allRules().end(), [&](const Rule* rule) { return rule->id == id; });
  return found != allRules().end() ? *found : nullptr;
}

}  // namespace rollscope
