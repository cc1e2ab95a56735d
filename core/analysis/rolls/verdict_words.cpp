#include "core/analysis/rolls/verdict_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/habits.h"
#include "core/analysis/rolls/state_weights.h"

namespace rollscope {
namespace {

struct VerdictFacts {
  const Capture& capture;
  const ModelSettings& settings;
  const Report& report;
  bool work_given;
  const Starvation& starvation = *report.starvation;
  const FrameSummary& frame = report.frames[starvation.worst_frame];
  const RunTotals& worse = frame.light.lost_cycles >= frame.heavy.lost_cycles ? frame.light : frame.heavy;
  bool measured = report.contexts->basis == Basis::kMeasured;

  std::string time(std::int64_t cycles) const { return formatNs(starvation.clock.toNs(cycles)); }
  std::string share() const {
    return formatShare(static_cast<double>(worse.lost_cycles), static_cast<double>(worse.total_cycles));
  }
  std::string largestShare() const {
    const auto of = [](const RunTotals& run) {
      return static_cast<double>(run.lost_cycles) / std::max(static_cast<double>(run.total_cycles), 1.0);
    };
    return formatShare(std::max(of(frame.light), of(frame.heavy)), 1);
  }
  std::string where() const { return report.frames.size() > 1 ? fmt::format("frame {}", frame.frame) : "the frame"; }
};

std::string describeRolls(const VerdictFacts& facts) {
  return fmt::format("In {}, {} roll the context {} and stall {}.", facts.where(), countOf(facts.frame.draws, "draw"),
                     countOf(facts.frame.rolls, "time"), countOf(facts.worse.stalls, "time"));
}

std::string describeSpread(const VerdictFacts& facts) {
  if (facts.report.frames.size() < 2) {
    return {};
  }
  return fmt::format(" It is the worst of {}, of which {} {} this verdict.",
                     countOf(facts.report.frames.size(), "frame"), formatCount(facts.starvation.frames_with_verdict),
                     facts.starvation.frames_with_verdict == 1 ? "has" : "have");
}

// The GPU stays busy if the other contexts in flight hold enough work to cover one's retirement.
std::string describeBreakEven(const VerdictFacts& facts) {
  const double draws_per_context = static_cast<double>(facts.frame.draws) / static_cast<double>(facts.frame.rolls + 1);
  const double cycles = static_cast<double>(facts.settings.retire_latency_cycles) /
                        std::max(facts.report.contexts->usable - 1.0, 1.0) / std::max(draws_per_context, 1.0);
  const double pixels = cycles * facts.capture.gpu->pixelsPerCycle();
  const double rounding = std::pow(10, std::max(std::floor(std::log10(pixels + 1)) - 1, 0.0));
  return fmt::format("less than about {} cycles, the time to fill {} pixels with the simplest shader",
                     std::lround(cycles), formatCount(std::llround(std::round(pixels / rounding) * rounding)));
}

void wordHarmless(const VerdictFacts& facts, Starvation& out) {
  const std::int64_t lost = facts.worse.lost_cycles;
  const std::uint64_t stalls = std::max(facts.frame.light.stalls, facts.frame.heavy.stalls);
  const std::string cost = fmt::format("by the model they cost {}{}", lost > 0 ? "at most " : "", facts.time(lost));
  if (facts.report.counts.rolls == 0U) {
    out.headline = "No context rolls";
    out.explanation = "Context state is never written between draws, so nothing can stall and no time is lost.";
  } else if (facts.starvation.light.stalls + facts.starvation.heavy.stalls == 0) {
    out.headline = "Rolls are harmless: they never stall";
    out.explanation =
        fmt::format("At each of the {} a bank is free; {}.", countOf(*facts.report.counts.rolls, "roll"), cost);
  } else if (lost == 0) {
    out.headline = "Rolls are harmless: they stall, but the GPU stays busy";
    out.explanation = fmt::format(
        "The command processor waits for a bank {}, but earlier draws have enough work to fill each wait; {}.",
        countOf(std::max({stalls, facts.starvation.light.stalls, facts.starvation.heavy.stalls}), "time"), cost);
  } else {
    out.headline = fmt::format("Rolls are harmless: {}{}", cost, facts.report.frames.size() > 1 ? " a frame" : "");
    const std::string reason =
        lost < facts.settings.hurt_cycles
            ? fmt::format("less than the {} that would be worth acting on", facts.time(facts.settings.hurt_cycles))
            : fmt::format("only {} of the frame", facts.share());
    out.explanation = fmt::format("{} The loss is {}.", describeRolls(facts), reason);
  }
}

void wordStarved(const VerdictFacts& facts, Starvation& out) {
  out.headline =
      fmt::format("Context starvation: rolls cost {} in {}",
                  formatRange(out.clock, facts.frame.light.lost_cycles, facts.frame.heavy.lost_cycles), facts.where());
  out.explanation = fmt::format(
      "{} All {} banks are taken while the draws in them are too small to keep the GPU busy, which loses {}{} of the "
      "frame{}.{}",
      describeRolls(facts), facts.report.contexts->usable, facts.frame.light == facts.frame.heavy ? "" : "up to ",
      facts.largestShare(), facts.measured ? ", as estimated from the trace" : " by the model", describeSpread(facts));
}

void wordAtRisk(const VerdictFacts& facts, Starvation& out) {
  out.headline = fmt::format("Risk of context starvation: rolls may cost up to {} in {}",
                             facts.time(facts.worse.lost_cycles), facts.where());
  const std::string_view unknown = out.counted_draws > 0
                                       ? "The draws' pixels were counted, but their shaders' cost is unknown"
                                       : "Packets do not say how many pixels a draw covers";
  out.explanation = fmt::format(
      "{} {}, so the model gives a loss of {}, at worst {} of the frame. Rolls hurt if the average draw takes {}.{}",
      describeRolls(facts), unknown,
      formatRange(out.clock, facts.frame.light.lost_cycles, facts.frame.heavy.lost_cycles), facts.share(),
      describeBreakEven(facts), describeSpread(facts));
}

std::string describeRemedy(const VerdictFacts& facts) {
  StateWeights weights;
  for (const Cause& cause : facts.report.causes) {
    weights.weights[cause.state] = cause.lost_cycles;
  }
  const Api api = facts.capture.info.api;
  const StateMask states = weights.heaviestIn(api) & ~stateMask("other");
  const std::string calls = describeApiCalls(api, {states});
  std::string remedy = states == 0 ? "Draw more between state changes: sort draws by state, or merge small ones."
                                   : fmt::format("{} less often: sort draws by state, or merge small ones.",
                                                 calls.empty() ? "Change " + describeStates(states) : "Call " + calls);
  // With calls known, and one habit behind most of the loss, say that instead.
  const std::vector<Habit>& habits = facts.report.habits;
  if (!habits.empty() && !habits[0].calls.empty() &&
      habits[0].lost_cycles * 2 > static_cast<double>(facts.starvation.light.lost_cycles)) {
    remedy = fmt::format("In {}{}, {}: {}.", countOf(habits[0].rolls, "roll"),
                         habits[0].label.empty() ? "" : " under '" + habits[0].label + "'", habits[0].words,
                         habitCure(habits[0], api));
  }
  if (facts.starvation.verdict == Verdict::kAtRisk && !facts.work_given) {
    remedy +=
        facts.starvation.counted_draws > 0
            ? " To settle it, time the frame on a Radeon."
            : " To find out how large the draws are, record with `rollscope record --virtual GPU --measure-work`.";
  }
  return remedy;
}

}  // namespace

void coverRolls(const Rule& rule, Report& report) {
  if (report.draws_without_state == 0) {
    report.setCoverage(rule, Coverage::kChecked);
  } else {
    report.setCoverage(rule, Coverage::kPartly,
                       "the context state of " + countOf(report.draws_without_state, "draw") + " is unknown");
  }
}

std::string formatRange(Clock clock, std::int64_t light_cycles, std::int64_t heavy_cycles) {
  const std::string low = formatNs(clock.toNs(std::min(light_cycles, heavy_cycles)));
  const std::string high = formatNs(clock.toNs(std::max(light_cycles, heavy_cycles)));
  return low == high ? low : fmt::format("{} to {}", low, high);
}

std::optional<Finding> wordVerdict(const Capture& capture, const ModelSettings& settings, bool work_given,
                                   const Rule& rule, Report& report) {
  const VerdictFacts facts{capture, settings, report, work_given};
  Starvation& starvation = *report.starvation;
  if (starvation.verdict == Verdict::kOk) {
    wordHarmless(facts, starvation);
    return std::nullopt;
  }
  const bool starved = starvation.verdict == Verdict::kStarved;
  (starved ? wordStarved : wordAtRisk)(facts, starvation);
  return Finding{.rule = &rule,
                 .basis = Basis::kModelled,
                 .message = fmt::format("{}. {}", starvation.headline, starvation.explanation),
                 .remedy = describeRemedy(facts)};
}

std::string formatSaving(const Starvation& now, const WhatIf& what_if) {
  return formatRange(now.clock, now.light.total_cycles - what_if.light.total_cycles,
                     now.heavy.total_cycles - what_if.heavy.total_cycles);
}

std::string_view verdictInWords(Verdict verdict) {
  return verdict == Verdict::kAtRisk ? "at risk" : verdictName(verdict);
}

}  // namespace rollscope
