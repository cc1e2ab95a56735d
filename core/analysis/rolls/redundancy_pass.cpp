#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "capture_format/support/text.h"
#include "core/analysis/passes.h"
#include "core/analysis/rolls/verdict_words.h"

namespace rollscope {
namespace {

constexpr Rule kRedundantRolls{"redundant-rolls", "Redundant rolls", Severity::kWarning, kNeedsContextState};

// Drivers make a few redundant rolls of their own, which no program can remove.
constexpr std::uint64_t kFewestWorthReporting = 5;
constexpr std::uint64_t kOneInHowMany = 10;

using CallCounts = std::map<std::string_view, std::uint64_t>;

class RedundancyPass : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kRedundantRolls}; }

  void add(const Capture& /*capture*/, const Block& block) override {
    for (std::size_t row = 0; block.rolls && row < block.size(); ++row) {
      if (block.has(row, kRedundant) && block.counts(row)) {
        ++call_lists_[valueAt(block.events.calls, row)];
        if (events_.size() < kMaxFindingEvents) {
          events_.push_back(block.first_event + row);
        }
      }
    }
  }

  void finish(const Capture& capture, Report& report) const override {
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
    const CallCounts calls = countCalls(capture.names);
    const auto rank = [&](const Cause& cause) {
      // A driver may write more than it was asked to, so a state that the program did set comes first.
      const bool called = callsTo(calls, apiStates()[cause.state].call) * 2 > cause.wholly_redundant;
      return cause.wholly_redundant * (called ? 2 : 1);
    };
    const auto top = std::max_element(report.causes.begin(), report.causes.end(),
                                      [&](const Cause& a, const Cause& b) { return rank(a) < rank(b); });

    Finding finding{.rule = &kRedundantRolls, .events = events_};
    finding.message = fmt::format("{} of {} rolls are redundant: they write context state without changing it.",
                                  formatCount(redundant), formatCount(rolls));
    finding.remedy = "Keep a copy of the state last set, and skip any call that would not change it.";
    if (top != report.causes.end() && top->wholly_redundant > 0) {
      const ApiState& state = apiStates()[top->state];
      finding.title = fmt::format("{} of {} rolls are redundant; the cause is {}", formatCount(redundant),
                                  formatCount(rolls), state.words);
      finding.message += fmt::format(" The main cause is {}, rewritten in {} of them{}.", state.words,
                                     formatCount(top->wholly_redundant), describeCall(calls, state));
      finding.remedy =
          fmt::format("Set {} only when it changes: keep a copy of the last value and compare.", state.words);
    }
    if (report.drop_redundant && report.starvation) {
      const Starvation& now = *report.starvation;
      finding.remedy +=
          fmt::format(" Without redundant rolls {} would remain, which by the model saves {}.",
                      formatCount(report.drop_redundant->rolls),
                      formatRange(now.clock, now.light.total_cycles - report.drop_redundant->light.total_cycles,
                                  now.heavy.total_cycles - report.drop_redundant->heavy.total_cycles));
    }
    report.findings.push_back(std::move(finding));
  }

 private:
  CallCounts countCalls(const Names& names) const {
    CallCounts counts;
    for (const auto& [list, rolls] : call_lists_) {
      for (std::string_view rest = names.text(list); !rest.empty();) {
        counts[takeUntil(rest, '\n')] += rolls;
      }
    }
    return counts;
  }

  // Counts variants too, such as vkCmdSetScissorWithCount for vkCmdSetScissor.
  static std::uint64_t callsTo(const CallCounts& calls, std::string_view call) {
    std::uint64_t total = 0;
    for (const auto& [name, rolls] : calls) {
      total += !call.empty() && name.starts_with(call) ? rolls : 0;
    }
    return total;
  }

  static std::string describeCall(const CallCounts& calls, const ApiState& state) {
    const bool called = callsTo(calls, state.call) > 0;
    std::pair<std::string_view, std::uint64_t> commonest;
    for (const auto& [name, rolls] : calls) {
      const bool relevant =
          called ? name.starts_with(state.call) : name.starts_with("vkCmdSet") || name == "vkCmdBindPipeline";
      commonest = relevant && rolls > commonest.second ? std::pair(name, rolls) : commonest;
    }
    if (commonest.second > 0) {
      return fmt::format("; the program called {} before {}", commonest.first, formatCount(commonest.second));
    }
    return state.call.empty() ? std::string() : fmt::format(" (in Vulkan, {} sets it)", state.call);
  }

  std::map<StringId, std::uint64_t> call_lists_;
  std::vector<EventIndex> events_;
};

}  // namespace

std::unique_ptr<Pass> makeRedundancyPass(const ModelSettings& /*settings*/) {
  return std::make_unique<RedundancyPass>();
}

}  // namespace rollscope
