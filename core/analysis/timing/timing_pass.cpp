#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/passes.h"
#include "core/analysis/timing/group_timer.h"
#include "core/analysis/timing/submit_rows.h"

namespace rollscope::compute {
namespace {

Table timeTable(const char* id, const char* noun, std::vector<GroupTime> times) {
  Table table = tableOf<GroupTime>(
      std::move(times), {{{"name", noun}, &GroupTime::name},
                         {{"events", "Events", Unit::kCount}, &GroupTime::events},
                         {{"total_ns", "Total", Unit::kDuration, "", Basis::kMeasured}, &GroupTime::total_ns},
                         {{"mean_ns", "Mean", Unit::kDuration},
                          [](const GroupTime& time) { return std::floor(time.total_ns / time.events); }},
                         {{"shared", "Shared", Unit::kFlag, "Some of its events were timed together with other work."},
                          &GroupTime::shared}});
  table.id = id;
  return table;
}

class TimingPass : public Pass {
 public:
  void add(const Capture& /*capture*/, const Block& block) override {
    narrowed_ |= block.narrowed;
    for (const rscap::Submit& submit : block.submits) {
      if (isSpan(submit.gpu_start_ns, submit.gpu_end_ns)) {
        std::int64_t& busy_until_ns = busy_until_ns_[submit.queue];
        busy_ns_ += std::max<std::int64_t>(0, submit.gpu_end_ns - std::max(submit.gpu_start_ns, busy_until_ns));
        busy_until_ns = std::max(busy_until_ns, submit.gpu_end_ns);
      }
    }
    times_.add(block, nullptr, Basis::kMeasured);
    bad_stamps_ += std::count_if(block.events.flags.begin(), block.events.flags.end(), [](std::uint16_t flags) {
      return (flags & rscap::kBadStamp) != 0 && (flags & kOutOfScope) == 0;
    });
  }

  void finish(const Capture& capture, Report& report) const override {
    if (capture.info.timing == rscap::Timing::kNone) {
      return;
    }
    Fact::Group timing{{"basis", "", std::string(basisName(Basis::kMeasured))},
                       {"mode", "Timing", std::string(capture.info.timing == rscap::Timing::kFull ? "full" : "light")},
                       {"distortion", capture.info.distortion.empty() ? "" : "Distortion", capture.info.distortion}};
    // Queues are timed by the submission, which a scope may cut.
    if (busy_until_ns_.empty() || narrowed_) {
      timing.push_back({"gpu_busy_ns", "Queues busy"});
    } else {
      timing.push_back(
          {"gpu_busy_ns", "Queues busy", static_cast<std::int64_t>(std::min(busy_ns_, 9e18)), Unit::kDuration});
    }
    timing.push_back({"bad_stamps", bad_stamps_ > 0 ? "Events left out for bad timestamps" : "", bad_stamps_});
    report.measured_times = times_.result(capture.names);
    timing.push_back(
        {"pipelines", "Time by pipeline", timeTable("pipeline-times", "Pipeline", report.measured_times.pipelines)});
    timing.push_back({"labels", capture.names.labelCount() > 0 ? "Time by label" : "",
                      timeTable("label-times", "Label", report.measured_times.labels)});
    report.sections.push_back({"timing", "GPU time (measured)", std::move(timing)});
  }

 private:
  std::map<rscap::QueueId, std::int64_t> busy_until_ns_;
  double busy_ns_ = 0;
  GroupTimer times_;
  bool narrowed_ = false;
  std::int64_t bad_stamps_ = 0;
};

}  // namespace

}  // namespace rollscope::compute

std::unique_ptr<rollscope::Pass> rollscope::makeTimingPass(const ModelSettings& /*settings*/) {
  return std::make_unique<compute::TimingPass>();
}
