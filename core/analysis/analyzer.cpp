#include "core/analysis/analyzer.h"

#include <algorithm>

#include "core/analysis/passes.h"

namespace rollscope {

Analyzer::Analyzer(const ModelSettings& settings, const Scope& scope, Run run, std::int64_t origin_ns)
    : scope_(scope), test_(scope), scheduler_(settings, run), origin_ns_(origin_ns) {
  constexpr MakePass* kPasses[] = {
      makeDamagePass,        makeCountPass,     makeCausePass,           makeStarvationPass,  makeWhatIfPass,
      makeRedundancyPass,    makeTracePass,     makeCheckPass,           makeDispatchPass,    makeTimingPass,
      makeRacePass,          makeFramePass,     makeShaderPass,          makeSplitPassesRule, makeBroadBarrierRule,
      makeDecompressionRule, makeSlowClearRule, makeLostCompressionRule, makeLateDepthRule,   makeTinyDrawsRule,
      makeSpillsRule,        makeOccupancyRule, makeWastedLanesRule,
  };
  for (MakePass* const make : kPasses) {
    passes_.push_back(make(settings));
  }
}

void Analyzer::add(const Capture& capture, const Block& block) {
  const auto schedule = scope_.time_ns ? scheduler_.next(capture, block) : nullptr;
  if (!scope_.holdsFrame(block.frame)) {
    return;
  }
  const auto narrowed =
      scope_.isWhole() ? std::nullopt : test_.narrow(capture.names, block, schedule.get(), origin_ns_);
  for (const auto& pass : passes_) {
    pass->add(capture, narrowed ? *narrowed : block);
  }
}

Report Analyzer::report(const Capture& capture) const {
  Report report{.scope = scope_.text(), .source = capture.info};
  report.source.gpu = capture.gpu != nullptr && !capture.trace ? capture.gpu->name : capture.info.gpu;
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

Status checkScope(const Scope& scope, const Report& report) {
  const bool is_empty = std::all_of(report.frames.begin(), report.frames.end(),
                                    [](const FrameSummary& frame) { return frame.events == 0; });
  if (scope.isWhole() || !is_empty) {
    return {};
  }
  return fail("no event lies in " + scope.text() +
              "; `export --to csv` lists each event's frame, label, pipeline and pass");
}

Report analyze(const Capture& capture, const ModelSettings& settings, const Scope& scope, Run run) {
  Analyzer analyzer(settings, scope, run, scope.time_ns ? measuredOriginNs(capture) : 0);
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
