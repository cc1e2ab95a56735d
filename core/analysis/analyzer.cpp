#include "core/analysis/analyzer.h"

#include <algorithm>

#include "core/analysis/kernels/race_pass.h"
#include "core/analysis/passes.h"
#include "core/analysis/timing/passes.h"
#include "core/analysis/waves/trace_pass.h"

namespace rollscope {
namespace {

Finding damageFinding(const Capture& capture) {
  Finding finding{.id = "damaged-capture",
                  .title = "The capture is incomplete",
                  .remedy = "What could be read is shown, so counts may be too low. Copy or record the capture again."};
  for (const rscap::Note& note : capture.notes) {
    if (note.damage) {
      finding.message += (finding.message.empty() ? capture.file + ": " : "; ") + note.text;
    }
  }
  finding.message += '.';
  return finding;
}

}  // namespace

Analyzer::Analyzer(const ModelSettings& settings) {
  passes_.push_back(makeCountPass());
  passes_.push_back(makeCausePass(settings));
  passes_.push_back(makeStarvationPass(settings));
  passes_.push_back(makeWhatIfPass(settings));
  passes_.push_back(makeRedundancyPass());
  passes_.push_back(trace::makeTracePass());
  passes_.push_back(compute::makeCheckPass());
  passes_.push_back(compute::makeDispatchPass());
  passes_.push_back(compute::makeTimingPass());
  passes_.push_back(races::makeRacePass());
}

void Analyzer::add(const Capture& capture, const Block& block) {
  for (const auto& pass : passes_) {
    pass->add(capture, block);
  }
}

Report Analyzer::report(const Capture& capture) const {
  Report report{.checked = {"damaged-capture"}};
  if (!capture.complete()) {
    report.findings.push_back(damageFinding(capture));
  }
  for (const auto& pass : passes_) {
    pass->finish(capture, report);
  }
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
  return report;
}

Report analyze(const Capture& capture, const ModelSettings& settings) {
  Analyzer analyzer(settings);
  for (const auto& block : capture.blocks) {
    analyzer.add(capture, *block);
  }
  return analyzer.report(capture);
}

}  // namespace rollscope
