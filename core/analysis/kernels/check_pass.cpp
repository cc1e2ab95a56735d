#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/kernels/annotations.h"
#include "core/analysis/passes.h"

namespace rollscope::compute {
namespace {

constexpr Rule kWrongResult{"wrong-result", "The program's result is wrong", Severity::kError,
                            "checks that the program attaches through rollscope.h, on a GPU that runs shaders", true};

constexpr std::size_t kMaxChecksNamed = 3;

// All the runs of the checks of one name.
struct CheckTally {
  std::uint64_t runs = 0;
  std::uint64_t failures = 0;
  std::uint32_t first_failed_frame = 0;
  ResultCheck first_failed;
  ResultCheck worst;
};

// A failure is worse than a pass, and an error that is not a number is worse than any that is.
bool isWorse(const ResultCheck& a, const ResultCheck& b) {
  if (a.passed() != b.passed()) {
    return b.passed();
  }
  return !std::isnan(b.error) && !(a.error <= b.error);
}

class CheckPass : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kWrongResult}; }

  void add(const Capture& capture, const Block& block) override {
    if (capture.info.virtual_device) {
      return;  // no shader ran, so a result means nothing
    }
    if (block.frame != frame_) {
      frame_ = block.frame;
      frame_event_.reset();
    }
    for (std::size_t row = 0; !frame_event_ && row < block.size(); ++row) {
      if (block.events.kind[row] != EventKind::kBarrier) {
        frame_event_ = block.first_event + row;
      }
    }
    for (const ResultCheck& check : block.result_checks) {
      addCheck(check);
    }
  }

  void finish(const Capture& /*capture*/, Report& report) const override {
    if (tallies_.empty()) {
      return;
    }
    report.setCoverage(kWrongResult, Coverage::kChecked);
    report.sections.push_back({"checks", "The program's own checks", listChecks()});
    std::vector<std::string> failed;
    for (const auto& [name, tally] : tallies_) {
      if (tally.failures > 0) {
        failed.push_back(name);
      }
    }
    if (!failed.empty()) {
      report.findings.push_back(
          {.rule = &kWrongResult,
           .subjects = std::move(failed),
           .basis = Basis::kMeasured,
           .message = describeFailures(),
           .remedy = fmt::format(
               "Fix this before comparing times: a faster run that is wrong is no gain. {}Dispatches can be ordered "
               "by barriers, but the workgroups of one dispatch cannot.",
               report.instrumented
                   ? ""
                   : "If the work was reordered or folded into one shader, record it with --check-races. "),
           .events = events_});
    }
  }

 private:
  void addCheck(const ResultCheck& check) {
    CheckTally& tally = tallies_[check.name];
    if (tally.runs++ == 0 || isWorse(check, tally.worst)) {
      tally.worst = check;
    }
    if (check.passed()) {
      return;
    }
    if (tally.failures++ == 0) {
      tally.first_failed_frame = frame_;
      tally.first_failed = check;
    }
    if (frame_event_ && events_.size() < kMaxFindingEvents && (events_.empty() || events_.back() != *frame_event_)) {
      events_.push_back(*frame_event_);
    }
  }

  // The failed ones first.
  Table listChecks() const {
    std::vector<CheckTally> list;
    for (const auto& entry : tallies_) {
      list.push_back(entry.second);
    }
    std::stable_partition(list.begin(), list.end(), [](const CheckTally& tally) { return tally.failures > 0; });
    Table table = tableOf<CheckTally>(
        std::move(list), {{{"name", "Check"}, [](const auto& tally) { return std::string_view(tally.worst.name); }},
                          {{"runs", "Runs", Unit::kCount}, &CheckTally::runs},
                          {{"failures", "Failures", Unit::kCount}, &CheckTally::failures},
                          {{"", "Worst"}, [](const auto& tally) { return checkFigures(tally.worst); }},
                          {{"error", "", Unit::kNumber}, [](const auto& tally) { return tally.worst.error; }},
                          {{"limit", "", Unit::kNumber}, [](const auto& tally) { return tally.worst.limit; }}});
    table.id = "checks";
    return table;
  }

  std::string describeFailures() const {
    std::string text;
    std::size_t failed = 0;
    for (const auto& [name, tally] : tallies_) {
      if (tally.failures > 0 && ++failed <= kMaxChecksNamed) {
        const std::string when = tally.runs == 1
                                     ? fmt::format("in frame {}", tally.first_failed_frame)
                                     : fmt::format("{} of {} times, first in frame {}", formatCount(tally.failures),
                                                   formatCount(tally.runs), tally.first_failed_frame);
        text += fmt::format("{}Its check '{}' failed {} ({}).", text.empty() ? "" : " ", name, when,
                            checkFigures(tally.first_failed));
        if (checkFigures(tally.worst) != checkFigures(tally.first_failed)) {
          text += fmt::format(" At worst: {}.", checkFigures(tally.worst));
        }
      }
    }
    return failed > kMaxChecksNamed ? text + " " + countOf(failed - kMaxChecksNamed, "more check") + " failed." : text;
  }

  std::map<std::string, CheckTally> tallies_;
  std::uint32_t frame_ = 0;
  std::optional<EventIndex> frame_event_;  // the frame's first draw or dispatch
  std::vector<EventIndex> events_;
};

}  // namespace

}  // namespace rollscope::compute

std::unique_ptr<rollscope::Pass> rollscope::makeCheckPass(const ModelSettings& /*settings*/) {
  return std::make_unique<compute::CheckPass>();
}
