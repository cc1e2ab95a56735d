#include <memory>
#include <vector>

#include "core/analysis/instructions/timing_tables.h"
#include "core/analysis/passes.h"
#include "core/analysis/waves/pipeline_waves.h"
#include "core/analysis/waves/trace_facts.h"

namespace rollscope {
namespace {

class TracePass : public Pass {
 public:
  void add(const Capture& capture, const Block& block) override {
    for (std::size_t row = 0; capture.trace && row < block.size(); ++row) {
      waves_of_events_ += block.counts(row) ? valueAt(capture.trace->events, block.first_event + row).waves : 0;
      counted_.resize(block.first_event + block.size());
      counted_[block.first_event + row] = block.counts(row);
    }
    if (capture.trace) {
      pipelines_.add(*capture.trace, block);
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    if (capture.trace && !capture.trace->decoded()) {
      report.sections.push_back({"system", "", capture.trace->system});
    } else if (capture.trace) {
      // A wave that belongs to no event lies in no scope.
      report.counts.waves = report.scope.empty() ? capture.trace->waveCount() : waves_of_events_;
      Fact::Group sections = trace::traceSections(*capture.trace);
      sections.insert(sections.begin(), {"", "Waves by pipeline", pipelines_.table(capture)});
      report.sections.insert(report.sections.end(), sections.begin(), sections.end());
      const auto counts = [&](const sqtt::Wave& wave) { return report.scope.empty() || valueAt(counted_, wave.event); };
      report.instruction_timing = std::make_shared<const isa::Timing>(isa::timeInstructions(capture.trace, counts));
      report.sections.push_back(isa::timingFact(report.instruction_timing));
    }
  }

 private:
  std::uint64_t waves_of_events_ = 0;
  trace::PipelineWaves pipelines_;
  std::vector<bool> counted_;  // by event
};

}  // namespace

std::unique_ptr<Pass> makeTracePass(const ModelSettings& /*settings*/) { return std::make_unique<TracePass>(); }

}  // namespace rollscope
