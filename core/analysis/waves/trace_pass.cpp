#include "core/analysis/waves/trace_pass.h"

#include <algorithm>

#include "core/analysis/waves/trace_facts.h"

namespace rollscope::trace {
namespace {

void withholdVerdict(std::string reason, Report& report) {
  const auto is_verdict = [](std::string_view id) { return id == "context-starvation" || id == "starvation-risk"; };
  std::erase_if(report.findings, [&](const Finding& finding) { return is_verdict(finding.id); });
  std::erase_if(report.checked, is_verdict);
  for (FrameSummary& frame : report.frames) {
    frame.light = frame.heavy = {};
    frame.verdict = Verdict::kOk;
  }
  report.starvation.reset();
  report.no_verdict_reason = std::move(reason);
}

class TracePass : public Pass {
 public:
  void add(const Capture& /*capture*/, const Block& /*block*/) override {}

  void finish(const Capture& capture, Report& report) const override {
    if (!capture.trace) {
      return;
    }
    const ThreadTrace& trace = *capture.trace;
    report.counts.waves = trace.waveCount();
    for (Fact& section : traceSections(trace)) {
      report.sections.push_back(std::move(section));
    }
    if (report.contexts && trace.checks.bank_reuse.tried > 0) {
      report.contexts->usable = std::max(report.contexts->usable, trace.banks_used);
    }
    if (trace.banks_used == 0) {
      report.counts.rolls = report.counts.redundant_rolls = report.counts.rolls_after_idle = 0;
      report.no_verdict_reason = "The trace holds no draws, and only draws roll the context.";
      report.checked.insert(report.checked.end(), {"context-starvation", "starvation-risk", "redundant-rolls"});
    } else if (std::string obstacle = verdictObstacle(trace); !obstacle.empty()) {
      withholdVerdict(std::move(obstacle), report);
    } else if (report.starvation) {
      report.starvation->explanation +=
          " The trace passes both context checks, but reading graphics traces is unconfirmed on real data.";
    }
  }
};

}  // namespace

std::unique_ptr<Pass> makeTracePass() { return std::make_unique<TracePass>(); }

}  // namespace rollscope::trace
