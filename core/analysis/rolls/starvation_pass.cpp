#include <algorithm>
#include <deque>
#include <tuple>

#include "core/analysis/passes.h"
#include "core/analysis/rolls/scheduler.h"
#include "core/analysis/rolls/verdict_words.h"
#include "core/analysis/waves/trace_facts.h"
#include "core/hardware/calibration.h"

namespace rollscope {
namespace {

constexpr Rule kStarvationRisk{"starvation-risk", "Risk of context starvation", Severity::kWarning, kNeedsContextState};
constexpr Rule kStarvation{"context-starvation", "Context starvation", Severity::kError, kNeedsContextState, false,
                           &kStarvationRisk};

void reportCalibration(const Gpu& gpu, Report& report) {
  const auto stored = storedCalibration(gpu);
  if (!stored) {
    report.sections.push_back({"", "Stall model", Fact::Group{{"", "Not calibrated", stored.error().message}}});
  } else if (const std::optional<Calibration>& found = *stored) {
    report.sections.push_back(
        {"calibration", "Stall model, calibrated on this machine",
         Fact::Group{{"retire_latency_cycles", "Retire latency (cycles)", found->retire_latency_cycles},
                     {"issue_cycles", "Issue cost (cycles)", found->issue_cycles},
                     {"error", "", found->error},
                     {"", "The fit missed its times by", formatShare(found->error, 1)}}});
  }
}

class StarvationPass : public Pass {
 public:
  explicit StarvationPass(const ModelSettings& settings) : settings_(settings), light_(settings) {}

  std::vector<const Rule*> rules() const override { return {&kStarvation, &kStarvationRisk}; }

  void add(const Capture& capture, const Block& block) override {
    if (frames_.empty() || frame_ != block.frame) {
      if (lastIsWorst()) {
        worst_ = frames_.size() - 1;
        worst_stalls_ = std::move(stalls_);
      }
      frames_.emplace_back();
      frame_ = block.frame;
      stalls_ = {};
    }
    const auto schedule = block.rolls ? light_.next(capture, block) : nullptr;
    if (!schedule) {
      return;
    }
    if (!block.observed && !heavy_) {
      heavy_.emplace(*capture.gpu, settings_, Run::kHeavy);
    }
    frames_.back().light += schedule->totals;
    frames_.back().heavy += block.observed ? schedule->totals : heavy_->totals(block, recordedSteps(block));
    clock_ = schedule->clock;
    if (!contexts_) {
      const auto banks = usableBanks(capture.gpu != nullptr ? capture.gpu->family : Family::kGfx11).size();
      contexts_ = {schedule->basis, heavy_ ? heavy_->usableBanks() : static_cast<std::uint32_t>(banks)};
    }
    for (std::size_t row = 0; row < block.size(); ++row) {
      if (!block.counts(row)) {
        continue;
      }
      contexts_->draws[schedule->bank[row] % kContextBanks] += static_cast<std::uint64_t>(block.isDraw(row));
      counted_draws_ += static_cast<std::uint64_t>(block.has(row, rscap::kCounted));
      given_draws_ += static_cast<std::uint64_t>(block.isDraw(row) && block.has(row, kCyclesGiven));
    }
    for (auto stall = schedule->stalls.begin(); stall != schedule->stalls.end() && stalls_.size() < kMaxFindingEvents;
         ++stall) {
      if (stall->idle > 0) {
        stalls_.push_back(stall->event);
      }
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    const auto cover = [&](Coverage coverage, const std::string& reason) {
      report.setCoverage(kStarvation, coverage, reason);
      report.setCoverage(kStarvationRisk, coverage, reason);
    };
    const ThreadTrace* const trace = capture.trace.get();
    report.contexts = contexts_;
    if (contexts_ && trace != nullptr && trace->checks.bank_reuse.tried > 0) {
      report.contexts->usable = std::max(contexts_->usable, trace->banks_used);
    }
    if (trace != nullptr && !report.counts.draws) {
      const std::string why = trace->decoded() ? "saw no work" : "cannot be decoded";
      report.no_verdict_reason = "The trace " + why + ", so rolls and stalls are unknown.";
      cover(Coverage::kUnchecked, "the trace " + why);
      return;
    }
    if (!contexts_ && trace != nullptr) {
      report.no_verdict_reason = "The trace holds no draws, and only draws roll the context.";
      cover(Coverage::kChecked, "");
      return;
    }
    if (!contexts_) {
      report.no_verdict_reason =
          "This capture holds no context state, so rolls and stalls are unknown. `rollscope record --virtual navi21` "
          "records them.";
      return;
    }
    if (trace != nullptr && !trace::verdictObstacle(*trace).empty()) {
      report.no_verdict_reason = trace::verdictObstacle(*trace);
      cover(Coverage::kUnchecked, "the trace leaves its stalls in doubt");
      return;
    }
    const std::size_t worst = lastIsWorst() ? frames_.size() - 1 : worst_;
    Starvation starvation{
        .verdict = verdictOf(frames_[worst]), .worst_frame = worst, .clock = clock_, .counted_draws = counted_draws_};
    for (std::size_t index = 0; index < frames_.size(); ++index) {
      FrameSummary& summary = report.frames[index];
      starvation.light += summary.light = frames_[index].light;
      starvation.heavy += summary.heavy = frames_[index].heavy;
      summary.verdict = verdictOf(frames_[index]);
      starvation.frames_with_verdict += static_cast<std::uint64_t>(summary.verdict == starvation.verdict);
    }
    report.starvation = starvation;
    coverRolls(kStarvation, report);
    coverRolls(kStarvationRisk, report);
    const bool work_given = given_draws_ == report.counts.draws;
    const Rule& rule = starvation.verdict == Verdict::kStarved ? kStarvation : kStarvationRisk;
    auto finding = wordVerdict(capture, heavy_ ? settings_.forGpu(*capture.gpu) : settings_, work_given, rule, report);
    if (heavy_ && settings_.takes_calibration) {
      reportCalibration(*capture.gpu, report);
    }
    if (trace != nullptr) {
      report.starvation->explanation +=
          " The trace passes both context checks, but reading graphics traces is unconfirmed on real data.";
    }
    if (finding) {
      finding->cost_ns = clock_.toNs(std::max(frames_[worst].light.lost_cycles, frames_[worst].heavy.lost_cycles));
      finding->events = lastIsWorst() ? stalls_ : worst_stalls_;
      if (finding->events.empty()) {
        finding->events = {report.frames[worst].first_event};
      }
      report.findings.push_back(std::move(*finding));
    }
  }

 private:
  struct FrameRuns {
    RunTotals light;
    RunTotals heavy;
  };

  Verdict verdictOf(const FrameRuns& runs) const { return settings_.verdict(runs.light, runs.heavy); }

  bool lastIsWorst() const {
    const auto rank = [&](const FrameRuns& runs) {
      return std::tuple(verdictOf(runs), std::max(runs.light.lost_cycles, runs.heavy.lost_cycles));
    };
    return !frames_.empty() && (frames_.size() == 1 || rank(frames_.back()) > rank(frames_[worst_]));
  }

  ModelSettings settings_;
  Scheduler light_;
  std::optional<StallModel> heavy_;
  std::optional<Contexts> contexts_;
  Clock clock_;
  std::deque<FrameRuns> frames_;
  std::uint32_t frame_ = 0;         // the number of the last
  std::size_t worst_ = 0;           // among all frames but the last
  std::vector<EventIndex> stalls_;  // the last frame's that left the GPU idle
  std::vector<EventIndex> worst_stalls_;
  std::uint64_t counted_draws_ = 0;
  std::uint64_t given_draws_ = 0;
};

}  // namespace

std::unique_ptr<Pass> makeStarvationPass(const ModelSettings& settings) {
  return std::make_unique<StarvationPass>(settings);
}

}  // namespace rollscope
