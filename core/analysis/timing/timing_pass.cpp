#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/passes.h"
#include "core/analysis/timing/submit_rows.h"

namespace rollscope::compute {
namespace {

struct PipelineTime {
  PipelineId id = 0;
  std::int64_t events = 0;
  double total_ns = 0;
  bool shared = false;
  std::string name;
};

class TimingPass : public Pass {
 public:
  void add(const Capture& capture, const Block& block) override {
    pipelines_.resize(capture.names.pipelineCount() + 1);
    for (const rscap::Submit& submit : block.submits) {
      if (isSpan(submit.gpu_start_ns, submit.gpu_end_ns)) {
        std::int64_t& busy_until_ns = busy_until_ns_[submit.queue];
        busy_ns_ += std::max<std::int64_t>(0, submit.gpu_end_ns - std::max(submit.gpu_start_ns, busy_until_ns));
        busy_until_ns = std::max(busy_until_ns, submit.gpu_end_ns);
      }
    }
    for (std::size_t row = 0; !block.events.start_ns.empty() && row < block.size(); ++row) {
      const auto duration_ns = durationNs(block, row);
      if (duration_ns && block.events.kind[row] != EventKind::kBarrier) {
        const PipelineId id = valueAt(block.events.pipeline, row);
        PipelineTime& time = pipelines_.at(id);
        time.id = id;
        ++time.events;
        time.total_ns += *duration_ns;
        time.shared |= eventTimes(block, nullptr, row).basis == Basis::kShared;
      }
    }
    bad_stamps_ += std::count_if(block.events.flags.begin(), block.events.flags.end(),
                                 [](std::uint16_t flags) { return (flags & rscap::kBadStamp) != 0; });
  }

  void finish(const Capture& capture, Report& report) const override {
    if (capture.info.timing == rscap::Timing::kNone) {
      return;
    }
    Fact::Group timing{{"basis", "", std::string(basisName(Basis::kMeasured))},
                       {"mode", "Timing", std::string(capture.info.timing == rscap::Timing::kFull ? "full" : "light")},
                       {"distortion", capture.info.distortion.empty() ? "" : "Distortion", capture.info.distortion}};
    if (busy_until_ns_.empty()) {
      timing.push_back({"gpu_busy_ns", "Queues busy"});
    } else {
      timing.push_back(
          {"gpu_busy_ns", "Queues busy", static_cast<std::int64_t>(std::min(busy_ns_, 9e18)), Unit::kDuration});
    }
    timing.push_back({"bad_stamps", bad_stamps_ > 0 ? "Events left out for bad timestamps" : "", bad_stamps_});
    timing.push_back({"pipelines", "Time by pipeline", listPipelines(capture)});
    report.sections.push_back({"timing", "GPU time (measured)", std::move(timing)});
  }

 private:
  Table listPipelines(const Capture& capture) const {
    std::vector<PipelineTime> times;
    std::copy_if(pipelines_.begin(), pipelines_.end(), std::back_inserter(times),
                 [](const auto& time) { return time.events > 0; });
    std::stable_sort(times.begin(), times.end(), [](const auto& a, const auto& b) { return a.total_ns > b.total_ns; });
    for (PipelineTime& time : times) {
      time.name = capture.names.pipelineName(time.id);
    }
    Table table = tableOf<PipelineTime>(
        std::move(times),
        {{{"name", "Pipeline"}, &PipelineTime::name},
         {{"events", "Events", Unit::kCount}, &PipelineTime::events},
         {{"total_ns", "Total", Unit::kDuration, "", Basis::kMeasured}, &PipelineTime::total_ns},
         {{"mean_ns", "Mean", Unit::kDuration},
          [](const auto& time) { return std::floor(time.total_ns / time.events); }},
         {{"shared", "Shared", Unit::kFlag, "Some of its events were timed together with other work."},
          &PipelineTime::shared}});
    table.id = "pipeline-times";
    return table;
  }

  std::map<rscap::QueueId, std::int64_t> busy_until_ns_;
  double busy_ns_ = 0;
  std::vector<PipelineTime> pipelines_;  // by id
  std::int64_t bad_stamps_ = 0;
};

}  // namespace

}  // namespace rollscope::compute

std::unique_ptr<rollscope::Pass> rollscope::makeTimingPass(const ModelSettings& /*settings*/) {
  return std::make_unique<compute::TimingPass>();
}
