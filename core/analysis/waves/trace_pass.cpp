#include "core/analysis/passes.h"
#include "core/analysis/waves/trace_facts.h"

namespace rollscope {
namespace {

class TracePass : public Pass {
 public:
  void add(const Capture& /*capture*/, const Block& /*block*/) override {}

  void finish(const Capture& capture, Report& report) const override {
    if (capture.trace) {
      report.counts.waves = capture.trace->waveCount();
      const Fact::Group sections = trace::traceSections(*capture.trace);
      report.sections.insert(report.sections.end(), sections.begin(), sections.end());
    }
  }
};

}  // namespace

std::unique_ptr<Pass> makeTracePass(const ModelSettings& /*settings*/) { return std::make_unique<TracePass>(); }

}  // namespace rollscope
