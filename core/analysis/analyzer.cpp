#include "core/analysis/analyzer.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "core/analysis/passes.h"

namespace rollscope {
namespace {

std::string holdsNothing(const Scope& scope) {
  return "no event lies in " + scope.text() + "; `export --to csv` lists each event's frame, label, pipeline and pass";
}

}  // namespace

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
  return scope.isWhole() || !is_empty ? Status() : fail(holdsNothing(scope));
}

Status checkScope(const Scope& scope, const ReadParts& read) {
  if (scope.isWhole()) {
    return {};
  }
  ScopeTest test(scope);
  std::string file;
  bool found = false;
  const auto look = [&](const Capture& part, bool /*is_last*/) {
    file = part.file;
    found = std::any_of(part.blocks.begin(), part.blocks.end(), [&](const auto& block) {
      const std::vector<bool> rows = test.rowsOf(part.names, *block, nullptr, 0);
      return std::find(rows.begin(), rows.end(), true) != rows.end();
    });
    return !found;
  };
  return read(look).and_then([&] { return found ? Status() : fail(file + ": " + holdsNothing(scope)); });
}

Result<Analysed> analyzeParts(const ReadParts& read, const ModelSettings& settings, const Scope& scope, Run run) {
  std::optional<Analyzer> analyzer;
  Analysed analysed;
  const auto add = [&](const Capture& part, bool is_last) {
    if (!analyzer) {
      analyzer.emplace(settings, scope, run, scope.time_ns ? measuredOriginNs(part) : 0);
    }
    for (const auto& block : part.blocks) {
      analyzer->add(part, *block);
    }
    if (is_last) {
      analysed = {part, analyzer->report(part)};
    }
    return true;
  };
  return read(add).map([&] { return std::move(analysed); });
}

Status keepFrames(const ReadParts& read, const std::set<std::uint32_t>& frames, Capture& capture) {
  if (frames.empty() || capture.firstEvent() == 0 || capture.blocks.front()->frame < *frames.begin()) {
    return {};
  }
  capture.blocks.clear();
  return read([&](const Capture& part, bool is_last) {
    std::copy_if(part.blocks.begin(), part.blocks.end(), std::back_inserter(capture.blocks),
                 [&](const auto& block) { return frames.contains(block->frame); });
    return !is_last && part.blocks.back()->frame <= *frames.rbegin();
  });
}

Report analyze(const Capture& capture, const ModelSettings& settings, const Scope& scope, Run run) {
  return analyzeParts(asOnePart(capture), settings, scope, run).value().report;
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
