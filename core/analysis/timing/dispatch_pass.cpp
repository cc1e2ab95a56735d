#include <fmt/format.h>

#include "core/analysis/passes.h"
#include "core/analysis/timing/submit_rows.h"

namespace rollscope::compute {
namespace {

constexpr std::string_view kNeedsSubmits = "the submissions, which `record` gives";
constexpr Rule kLoneDispatches{"submit-per-dispatch", "Each dispatch has a submission of its own", Severity::kWarning,
                               kNeedsSubmits};
constexpr Rule kTinyDispatches{"tiny-dispatches", "Many tiny dispatches wait on barriers", Severity::kInfo,
                               kNeedsSubmits};

// A frame needs this many before the waste is worth a finding.
constexpr std::uint64_t kLeastLoneDispatches = 20;
constexpr std::uint64_t kLeastTinyDispatches = 100;
// A submission or a barrier costs microseconds, which is nothing beside a dispatch of this length.
constexpr std::int64_t kLongDispatchNs = 2'000'000;
// A dispatch is tiny if it takes little more than a barrier does, or has too few threads to fill any GPU.
constexpr std::int64_t kTinyDispatchNs = 10'000;
constexpr double kTinyDispatchThreads = 8192;

constexpr const char* kFoldingWarning =
    "Beware of folding dependent steps into one shader loop: that removes the ordering between workgroups, so "
    "it is only correct if no workgroup reads what another writes. Give each workgroup its own tile with a halo, "
    "and prove it with --check-races.";

// Dispatches of one wasteful kind.
struct Waste {
  std::uint64_t dispatches = 0;
  std::uint64_t brief = 0;  // those that were not measured to be long
  std::uint64_t timed = 0;
  double gpu_ns = 0;
  double submit_ns = 0;
  PipelineId pipeline = 0;  // of the first
  std::vector<EventIndex> events;

  void add(const Block& block, std::size_t row) {
    if (dispatches++ == 0) {
      pipeline = valueAt(block.events.pipeline, row);
    }
    const auto duration_ns = durationNs(block, row);
    brief += duration_ns.value_or(0) < kLongDispatchNs ? 1 : 0;
    if (duration_ns) {
      ++timed;
      gpu_ns += *duration_ns;
    }
    if (events.size() < kMaxFindingEvents) {
      events.push_back(block.first_event + row);
    }
  }
};

// Keeps the frame with the most.
class WorstFrame {
 public:
  explicit WorstFrame(std::uint64_t least) : least_(least) {}

  Waste& in(std::uint32_t frame) {
    if (frame != current_frame_) {
      earlier_frames_ += current_.brief >= least_ ? 1 : 0;
      if (current_.brief > earlier_.brief) {
        earlier_ = std::move(current_);
      }
      current_ = {};
      current_frame_ = frame;
    }
    return current_;
  }

  const Waste& worst() const { return current_.brief > earlier_.brief ? current_ : earlier_; }
  std::uint64_t frames() const { return earlier_frames_ + (current_.brief >= least_ ? 1 : 0); }
  std::string where() const {
    return frames() == 1 ? "in one frame" : "in the worst of " + countOf(frames(), "such frame");
  }

 private:
  std::uint64_t least_;
  std::uint32_t current_frame_ = 0;
  Waste current_;
  Waste earlier_;
  std::uint64_t earlier_frames_ = 0;
};

// Unknown if neither its time nor its size is known.
std::optional<bool> isTiny(const Capture& capture, const Block& block, std::size_t row) {
  const rscap::Commands& events = block.events;
  const rscap::Pipeline pipeline = capture.names.pipeline(valueAt(events.pipeline, row));
  const double threads = 1.0 * valueAt(events.size_x, row) * valueAt(events.size_y, row) * valueAt(events.size_z, row) *
                         pipeline.group_x * pipeline.group_y * pipeline.group_z;
  if (threads == 0 && !durationNs(block, row)) {
    return std::nullopt;
  }
  const bool few_threads = threads > 0 && threads <= kTinyDispatchThreads;
  return durationNs(block, row).value_or(kTinyDispatchNs) < kTinyDispatchNs || few_threads;
}

std::string startingWith(const Capture& capture, const Waste& waste) {
  return waste.pipeline == 0 ? "" : fmt::format(", starting with '{}'", capture.names.pipelineName(waste.pipeline));
}

std::string meanGpuTime(const Waste& waste) {
  return waste.timed == 0 ? ""
                          : fmt::format(" Each took {} on the GPU on average (measured).",
                                        formatNs(static_cast<std::int64_t>(waste.gpu_ns / waste.timed)));
}

class DispatchPass : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kLoneDispatches, &kTinyDispatches}; }

  void add(const Capture& capture, const Block& block) override {
    saw_submits_ |= !block.submits.empty();
    forEachSubmit(block, [&](const rscap::Submit& submit, std::size_t first, std::size_t end) {
      std::size_t work = 0;
      std::size_t last_dispatch = end;
      for (std::size_t row = first; row < end; ++row) {
        work += block.events.kind[row] != EventKind::kBarrier ? 1 : 0;
        last_dispatch = block.events.kind[row] == EventKind::kDispatch ? row : last_dispatch;
      }
      if (last_dispatch == end) {
        return;
      }
      if (work > 1 || submit.continued) {
        addTinyDispatches(capture, block, first, end);
      } else if (block.counts(last_dispatch)) {
        Waste& waste = lone_.in(block.frame);
        waste.add(block, last_dispatch);
        waste.submit_ns += isSpan(submit.cpu_start_ns, submit.cpu_end_ns) ? submit.cpu_end_ns - submit.cpu_start_ns : 0;
      }
    });
  }

  void finish(const Capture& capture, Report& report) const override {
    if (saw_submits_) {
      report.setCoverage(kLoneDispatches, Coverage::kChecked);
      report.setCoverage(kTinyDispatches, Coverage::kChecked);
    }
    if (unjudged_.worst().brief + tiny_.worst().brief >= kLeastTinyDispatches && unjudged_.worst().brief > 0) {
      report.setCoverage(kTinyDispatches, Coverage::kPartly,
                         "many dispatches between barriers have no known size or time");
    }
    if (lone_.frames() > 0) {
      report.findings.push_back(loneFinding(capture));
    }
    if (tiny_.frames() > 0) {
      report.findings.push_back(tinyFinding(capture));
    }
  }

 private:
  // Those with a barrier on one side, and on the other a barrier or the end of the submission.
  void addTinyDispatches(const Capture& capture, const Block& block, std::size_t first, std::size_t end) {
    const std::vector<EventKind>& kinds = block.events.kind;
    for (std::size_t row = first; row < end; ++row) {
      if (kinds[row] == EventKind::kDispatch && block.counts(row) &&
          (row == first || kinds[row - 1] == EventKind::kBarrier) &&
          (row + 1 == end || kinds[row + 1] == EventKind::kBarrier)) {
        if (const auto tiny = isTiny(capture, block, row); tiny.value_or(true)) {
          (tiny ? tiny_ : unjudged_).in(block.frame).add(block, row);
        }
      }
    }
  }

  Finding loneFinding(const Capture& capture) const {
    const Waste& waste = lone_.worst();
    std::string message =
        fmt::format("{} submissions {} hold a single dispatch each{}.{}", formatCount(waste.dispatches), lone_.where(),
                    startingWith(capture, waste), meanGpuTime(waste));
    if (waste.submit_ns > 0 && !capture.info.virtual_device) {
      message += fmt::format(" The submit calls alone took {} of CPU time (measured).",
                             formatNs(static_cast<std::int64_t>(waste.submit_ns)));
    }
    return {.rule = &kLoneDispatches,
            .message = std::move(message),
            .remedy = std::string("Record the dispatches into one command buffer, with a barrier between those that "
                                  "depend on each other, and submit once. ") +
                      kFoldingWarning,
            .events = waste.events,
            .details = {{"submits", "", static_cast<std::int64_t>(waste.dispatches)}}};
  }

  Finding tinyFinding(const Capture& capture) const {
    const Waste& waste = tiny_.worst();
    return {.rule = &kTinyDispatches,
            .basis = waste.timed > 0 ? Basis::kMeasured : Basis::kExact,
            .message = fmt::format("{} tiny dispatches {} each run alone between barriers{}, so the GPU drains and "
                                   "refills for very little work.{}",
                                   formatCount(waste.dispatches), tiny_.where(), startingWith(capture, waste),
                                   meanGpuTime(waste)),
            .remedy = std::string("Do more in each dispatch, or put independent ones between the same two barriers. ") +
                      kFoldingWarning,
            .events = waste.events,
            .details = {{"dispatches", "", static_cast<std::int64_t>(waste.dispatches)}}};
  }

  bool saw_submits_ = false;
  WorstFrame lone_{kLeastLoneDispatches};
  WorstFrame tiny_{kLeastTinyDispatches};
  WorstFrame unjudged_{kLeastTinyDispatches};
};

}  // namespace

}  // namespace rollscope::compute

std::unique_ptr<rollscope::Pass> rollscope::makeDispatchPass(const ModelSettings& /*settings*/) {
  return std::make_unique<compute::DispatchPass>();
}
