#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "core/analysis/passes.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/habits.h"
#include "core/analysis/rolls/verdict_words.h"

namespace rollscope {
namespace {

constexpr Rule kRedundantRolls{"redundant-rolls", "Redundant rolls", Severity::kWarning, kNeedsContextState};

// Drivers make a few redundant rolls of their own, which no program can remove.
constexpr std::uint64_t kFewestWorthReporting = 5;
constexpr std::uint64_t kOneInHowMany = 10;

class RedundancyPass : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kRedundantRolls}; }

  void add(const Capture& /*capture*/, const Block& block) override {
    for (std::size_t row = 0; block.rolls && row < block.size(); ++row) {
      if (block.has(row, kRedundant) && block.counts(row) && events_.size() < kMaxFindingEvents) {
        events_.push_back(block.first_event + row);
      }
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    const Api api = capture.info.api;
    if (!report.counts.rolls) {
      return;
    }
    coverRolls(kRedundantRolls, report);
    const std::uint64_t rolls = *report.counts.rolls;
    const std::uint64_t redundant = *report.counts.redundant_rolls;
    const auto worth_it = [](const FrameSummary& frame) {
      return frame.redundant_rolls >= kFewestWorthReporting && frame.redundant_rolls * kOneInHowMany >= frame.rolls;
    };
    if (std::none_of(report.frames.begin(), report.frames.end(), worth_it)) {
      return;
    }
    const auto rank = [](const Habit& habit) { return habit.redundant && habit.states != 0 ? habit.rolls : 0; };
    const auto top = std::max_element(report.habits.begin(), report.habits.end(),
                                      [&](const Habit& a, const Habit& b) { return rank(a) < rank(b); });
    Finding finding{.rule = &kRedundantRolls, .events = events_};
    finding.message = fmt::format("{} of {} rolls are redundant: they write context state without changing it.",
                                  formatCount(redundant), formatCount(rolls));
    finding.remedy = "Keep a copy of the state last set, and skip any call that would not change it.";
    if (top != report.habits.end() && rank(*top) > 0) {
      const std::string states = describeStates(top->states, 4);
      finding.title = fmt::format("{} of {} rolls are redundant; the cause is {}", formatCount(redundant),
                                  formatCount(rolls), states);
      std::uint64_t rewritten = 0;
      for (const Habit& habit : report.habits) {
        rewritten += (habit.states & top->states) == top->states ? rank(habit) : 0;
      }
      finding.message += fmt::format(" The main cause is {}, rewritten in {} of them{}.", states,
                                     formatCount(rewritten), describeCalls(*top, capture.info));
      finding.remedy =
          std::has_single_bit(top->states) && !dropsIdleCalls(api)
              ? fmt::format("Set {} only when it changes: keep a copy of the last value and compare.", states)
              : fmt::format("For {}: {}.", states, habitCure(*top, api));
    }
    if (report.drop_redundant && report.starvation) {
      const Starvation& now = *report.starvation;
      finding.cost_ns = now.clock.toNs(now.light.total_cycles - report.drop_redundant->light.total_cycles) /
                        std::ssize(report.frames);
      finding.remedy +=
          fmt::format(" Without redundant rolls {} would remain, which by the model saves {}.",
                      formatCount(report.drop_redundant->rolls),
                      formatRange(now.clock, now.light.total_cycles - report.drop_redundant->light.total_cycles,
                                  now.heavy.total_cycles - report.drop_redundant->heavy.total_cycles));
    }
    report.findings.push_back(std::move(finding));
  }

 private:
  static std::string describeCalls(const Habit& habit, const rscap::Info& source) {
    if (!habit.api_calls.empty()) {
      return fmt::format("; the program called {} before them", fmt::join(habit.api_calls, ", "));
    }
    if (isTranslated(source.api)) {
      return fmt::format(" by {}the driver", source.translator.empty() ? "" : source.translator + " or ");
    }
    const std::string_view usual =
        std::has_single_bit(habit.states) ? apiStates()[std::countr_zero(habit.states)].call : "";
    return usual.empty() ? std::string() : fmt::format(" (in Vulkan, {} sets it)", usual);
  }

  std::vector<EventIndex> events_;
};

}  // namespace

std::unique_ptr<Pass> makeRedundancyPass(const ModelSettings& /*settings*/) {
  return std::make_unique<RedundancyPass>();
}

}  // namespace rollscope
