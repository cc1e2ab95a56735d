#include <algorithm>
#include <limits>

#include "core/analysis/passes.h"
#include "core/model/event_times.h"

namespace rollscope {
namespace {

class CountPass : public Pass {
 public:
  void add(const Capture& /*capture*/, const Block& block) override {
    if (frames_.empty() || frames_.back().frame != block.frame) {
      frames_.push_back({.frame = block.frame, .first_event = block.first_event});
      first_ns_ = std::numeric_limits<std::int64_t>::max();
      last_ns_ = 0;
    }
    FrameSummary& frame = frames_.back();
    const auto& kinds = block.events.kind;
    frame.events += block.size();
    frame.draws += std::count(kinds.begin(), kinds.end(), EventKind::kDraw);
    frame.dispatches += std::count(kinds.begin(), kinds.end(), EventKind::kDispatch);
    submits_ += std::count_if(block.submits.begin(), block.submits.end(),
                              [](const rscap::Submit& submit) { return !submit.continued; });
    if (block.rolls) {
      knows_rolls_ = true;
      for (const std::uint16_t flags : block.events.flags) {
        frame.rolls += static_cast<std::uint64_t>((flags & kRolled) != 0);
        frame.redundant_rolls += static_cast<std::uint64_t>((flags & kRedundant) != 0);
        rolls_after_idle_ += static_cast<std::uint64_t>((flags & kRolled) != 0 && (flags & kAfterIdle) != 0);
      }
    }
    for (std::size_t row = 0; row < block.events.start_ns.size(); ++row) {
      if (const EventTimes times = eventTimes(block, nullptr, row); times.basis) {
        widen(times.start->count, times.end->count);
      }
    }
    for (const rscap::Submit& submit : block.submits) {
      if (submit.gpu_start_ns != 0) {
        widen(submit.gpu_start_ns, submit.gpu_end_ns);
      }
    }
    frame.measured_ns = std::max(last_ns_, first_ns_) - first_ns_;
  }

  void finish(const Capture& capture, Report& report) const override {
    const auto sum = [&](std::uint64_t FrameSummary::*member) {
      std::uint64_t total = 0;
      for (const FrameSummary& frame : frames_) {
        total += frame.*member;
      }
      return total;
    };
    report.frames = frames_;
    Counts& counts = report.counts;
    counts.frames = frames_.size();
    counts.submits = submits_ > 0 ? Count(submits_) : std::nullopt;
    counts.draws = sum(&FrameSummary::draws);
    counts.dispatches = sum(&FrameSummary::dispatches);
    counts.barriers = sum(&FrameSummary::events) - *counts.draws - *counts.dispatches;
    // A trace with no draws has no context state, and no rolls.
    if (knows_rolls_ || capture.trace) {
      counts.rolls = sum(&FrameSummary::rolls);
      counts.redundant_rolls = sum(&FrameSummary::redundant_rolls);
      counts.rolls_after_idle = rolls_after_idle_;
    }
  }

 private:
  void widen(std::int64_t start_ns, std::int64_t end_ns) {
    first_ns_ = std::min(first_ns_, start_ns);
    last_ns_ = std::max(last_ns_, end_ns);
  }

  std::vector<FrameSummary> frames_;
  std::uint64_t submits_ = 0;
  std::uint64_t rolls_after_idle_ = 0;
  std::int64_t first_ns_ = 0;
  std::int64_t last_ns_ = 0;
  bool knows_rolls_ = false;
};

}  // namespace

std::unique_ptr<Pass> makeCountPass(const ModelSettings& /*settings*/) { return std::make_unique<CountPass>(); }

}  // namespace rollscope
