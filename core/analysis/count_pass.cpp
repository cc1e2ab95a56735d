#include <algorithm>
#include <deque>
#include <limits>

#include "capture_format/rscap/hazards.h"
#include "core/analysis/passes.h"
#include "core/analysis/scope.h"
#include "core/analysis/timing/submit_rows.h"
#include "core/model/thread_trace.h"

namespace rollscope {
namespace {

using compute::forEachSubmit;

class CountPass : public Pass {
 public:
  void add(const Capture& /*capture*/, const Block& block) override {
    if (frames_.empty() || frames_.back().frame != block.frame) {
      frames_.push_back({.frame = block.frame, .first_event = block.first_event});
      first_ns_ = std::numeric_limits<std::int64_t>::max();
      last_ns_ = 0;
    }
    FrameCounts& frame = frames_.back();
    const std::uint64_t earlier_draws = frame.draws;
    for (std::size_t row = 0; row < block.size(); ++row) {
      const std::uint16_t flags = block.counts(row) ? block.events.flags[row] : 0;
      frame.events += block.counts(row) ? 1 : 0;
      frame.draws += block.counts(row) && block.isDraw(row) ? 1 : 0;
      frame.dispatches += block.counts(row) && block.events.kind[row] == EventKind::kDispatch ? 1 : 0;
      frame.rolls += block.rolls && (flags & kRolled) != 0 ? 1 : 0;
      frame.redundant_rolls += block.rolls && (flags & kRedundant) != 0 ? 1 : 0;
      rolls_after_idle_ += block.rolls && (flags & kRolled) != 0 && (flags & kAfterIdle) != 0 ? 1 : 0;
    }
    instrumented_ |= std::any_of(block.executions.begin(), block.executions.end(), [](const ExecutionRecord& record) {
      return record.execution && !(*record.execution)->checks.empty();
    });
    knows_rolls_ |= block.rolls.has_value();
    draws_without_state_ += block.rolls ? 0 : frame.draws - earlier_draws;
    for (std::size_t row = 0; row < block.events.start_ns.size(); ++row) {
      if (const EventTimes times = eventTimes(block, nullptr, row); times.basis && block.counts(row)) {
        widen(times.start->count, times.end->count);
      }
    }
    forEachSubmit(block, [&](const rscap::Submit& submit, std::size_t first, std::size_t end) {
      submits_ += countsAny(block, first, end) && !submit.continued ? 1 : 0;
      if (submit.gpu_start_ns != 0 && !block.narrowed) {
        widen(submit.gpu_start_ns, submit.gpu_end_ns);
      }
    });
    frame.measured_ns = std::max(last_ns_, first_ns_) - first_ns_;
  }

  void finish(const Capture& capture, Report& report) const override {
    const auto sum = [&](std::uint64_t FrameCounts::*member) {
      std::uint64_t total = 0;
      for (const FrameCounts& frame : frames_) {
        total += frame.*member;
      }
      return total;
    };
    report.frames.resize(frames_.size());
    std::transform(frames_.begin(), frames_.end(), report.frames.begin(),
                   [](const FrameCounts& counts) { return FrameSummary{counts}; });
    report.instrumented = instrumented_;
    report.draws_without_state = draws_without_state_;
    Counts& counts = report.counts;
    counts.frames = frames_.size();
    counts.submits = submits_ > 0 ? Count(submits_) : std::nullopt;
    // A trace that saw no work at all says nothing of what the program did.
    if (const auto& trace = capture.trace;
        trace && (!trace->decoded() || (trace->events.empty() && trace->waveCount() == 0))) {
      return;
    }
    counts.draws = sum(&FrameCounts::draws);
    counts.dispatches = sum(&FrameCounts::dispatches);
    counts.barriers = sum(&FrameCounts::events) - *counts.draws - *counts.dispatches;
    // A trace with no draws has no context state, and no rolls.
    if (knows_rolls_ || capture.trace) {
      counts.rolls = sum(&FrameCounts::rolls);
      counts.redundant_rolls = sum(&FrameCounts::redundant_rolls);
      counts.rolls_after_idle = rolls_after_idle_;
    }
  }

 private:
  void widen(std::int64_t start_ns, std::int64_t end_ns) {
    first_ns_ = std::min(first_ns_, start_ns);
    last_ns_ = std::max(last_ns_, end_ns);
  }

  std::deque<FrameCounts> frames_;
  std::uint64_t submits_ = 0;
  std::uint64_t draws_without_state_ = 0;
  std::uint64_t rolls_after_idle_ = 0;
  std::int64_t first_ns_ = 0;
  std::int64_t last_ns_ = 0;
  bool knows_rolls_ = false;
  bool instrumented_ = false;
};

}  // namespace

std::unique_ptr<Pass> makeCountPass(const ModelSettings& /*settings*/) { return std::make_unique<CountPass>(); }

}  // namespace rollscope
