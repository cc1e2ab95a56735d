#include "core/analysis/compare/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace rollscope {
namespace {

// Measured times vary from run to run; a change smaller than this is not called one.
constexpr double kTimeNoise = 0.05;

template <typename Entry, typename NameOf>
std::vector<CostChange> changedCosts(const Report& before, const Report& after, std::vector<Entry> Report::*list,
                                     NameOf name_of) {
  if (!before.starvation || !after.starvation) {
    return {};
  }
  std::map<std::string, CostChange> by_name;
  for (const auto& [report, side] : {std::pair(&before, &CostChange::before), std::pair(&after, &CostChange::after)}) {
    for (const Entry& entry : report->*list) {
      RollCost& cost = by_name[name_of(entry)].*side;
      cost.rolls += entry.rolls;
      cost.redundant += entry.redundant;
      cost.lost_ns += report->starvation->clock.toNs(std::llround(entry.lost_cycles));
    }
  }
  std::vector<CostChange> changes;
  for (const auto& [name, change] : by_name) {
    if (change.before != change.after) {
      changes.push_back({name, change.before, change.after});
    }
  }
  const auto size = [](const CostChange& change) {
    return std::tuple(std::abs(change.after.lost_ns - change.before.lost_ns),
                      std::abs(*deltaOf(change.before.rolls, change.after.rolls)));
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const CostChange& a, const CostChange& b) { return size(a) > size(b); });
  return changes;
}

std::optional<std::int64_t> meanMeasuredNs(const Report& report) {
  double total = 0;
  int frames = 0;
  for (const FrameSummary& frame : report.frames) {
    total += static_cast<double>(frame.measured_ns);
    frames += static_cast<int>(frame.measured_ns > 0);
  }
  return frames > 0 ? std::optional(std::llround(total / frames)) : std::nullopt;
}

std::optional<TimeChange> timeChange(const Report& before, const Report& after) {
  if (meanMeasuredNs(before) && meanMeasuredNs(after)) {
    return TimeChange{Basis::kMeasured, *meanMeasuredNs(before), *meanMeasuredNs(after)};
  }
  if (!before.starvation || !after.starvation) {
    return std::nullopt;
  }
  const auto mean = [](const Report& report) {
    return report.starvation->clock.toNs(report.starvation->light.total_cycles) /
           static_cast<std::int64_t>(report.frames.size());
  };
  return TimeChange{Basis::kModelled, mean(before), mean(after)};
}

// Whether `report` says the same of each subject, or something graver.
bool repeats(const Report& report, const Finding& finding) {
  const auto says = [&](const std::string* subject) {
    return std::any_of(report.findings.begin(), report.findings.end(), [&](const Finding& other) {
      return other.rule->covers(*finding.rule) &&
             (subject == nullptr || std::count(other.subjects.begin(), other.subjects.end(), *subject) > 0);
    });
  };
  return says(nullptr) && std::all_of(finding.subjects.begin(), finding.subjects.end(),
                                      [&](const std::string& subject) { return says(&subject); });
}

void compareFindings(const Report& before, const Report& after, Diff& diff) {
  std::copy_if(after.findings.begin(), after.findings.end(), std::back_inserter(diff.new_findings),
               [&](const Finding& finding) { return !repeats(before, finding); });
  for (const Finding& finding : before.findings) {
    if (!repeats(after, finding)) {
      const bool checked = after.statusOf(*finding.rule).coverage == Coverage::kChecked;
      (checked ? diff.fixed_findings : diff.unchecked_findings).push_back(finding);
    }
  }
}

const Finding* firstWrongness(const std::vector<Finding>& findings) {
  const auto found =
      std::find_if(findings.begin(), findings.end(), [](const Finding& finding) { return finding.rule->means_wrong; });
  return found == findings.end() ? nullptr : &*found;
}

// Positive if `after` is worse.
int compareRolls(const Diff& diff) {
  if (diff.verdict_before && diff.verdict_after && diff.verdict_before != diff.verdict_after) {
    return diff.verdict_after > diff.verdict_before ? 1 : -1;
  }
  if (!diff.before.rolls || !diff.after.rolls) {
    return 0;
  }
  const std::uint64_t before = *diff.before.rolls * diff.after.frames.value_or(1);
  const std::uint64_t after = *diff.after.rolls * diff.before.frames.value_or(1);
  return static_cast<int>(after > before) - static_cast<int>(after < before);
}

int compareTimes(const Diff& diff) {
  if (!diff.time) {
    return 0;
  }
  const double change = static_cast<double>(diff.time->after_ns - diff.time->before_ns);
  const double noise = kTimeNoise * static_cast<double>(diff.time->before_ns);
  return static_cast<int>(change > noise) - static_cast<int>(change < -noise);
}

bool differs(const Diff& diff) {
  bool found = !diff.causes.empty() || !diff.labels.empty() || !diff.pipelines.empty() || !diff.new_findings.empty() ||
               !diff.fixed_findings.empty() || !diff.unchecked_findings.empty() ||
               (diff.time && diff.time->before_ns != diff.time->after_ns);
  Counts::forEach([&](auto, auto, Count Counts::*count) { found |= diff.before.*count != diff.after.*count; });
  return found;
}

std::string describeSpeed(const Diff& diff) {
  std::string text;
  if (diff.before.rolls && diff.after.rolls) {
    text = fmt::format(" Rolls go from {} to {}.", formatCount(*diff.before.rolls), formatCount(*diff.after.rolls));
  }
  if (diff.time) {
    text +=
        fmt::format(" A frame goes from {} to {} ({}).", formatNs(diff.time->before_ns), formatNs(diff.time->after_ns),
                    diff.time->basis == Basis::kMeasured ? "measured" : "modelled, light run");
  }
  return text;
}

void judge(const Report& after, Diff& diff) {
  const int by_rolls = compareRolls(diff);
  const int by_time = compareTimes(diff);
  const bool measured = diff.time && diff.time->basis == Basis::kMeasured;
  const int worse = (measured && by_time != 0) || by_rolls == 0 ? by_time : by_rolls;
  const Finding* const broken = firstWrongness(diff.new_findings);
  const Finding* const mended = firstWrongness(diff.fixed_findings);
  const Finding* const wrong = firstWrongness(after.findings);
  if (broken != nullptr) {
    diff.outcome = Outcome::kRegression;
    diff.summary = fmt::format("Regression: {}wrong ({}).", by_time < 0 ? "faster, but " : "", broken->rule->id);
  } else if (wrong == nullptr && mended != nullptr && firstWrongness(diff.unchecked_findings) == nullptr) {
    diff.outcome = Outcome::kImprovement;
    diff.summary = fmt::format("Improvement: no longer wrong ({}).", mended->rule->id);
  } else if (wrong != nullptr && differs(diff) && worse <= 0) {
    diff.outcome = Outcome::kChanged;
    diff.summary = fmt::format("Changed, and still wrong ({}).", wrong->rule->id);
  } else if (worse != 0) {
    diff.outcome = worse > 0 ? Outcome::kRegression : Outcome::kImprovement;
    diff.summary = worse > 0 ? "Regression." : "Improvement.";
  } else {
    diff.outcome = differs(diff) ? Outcome::kChanged : Outcome::kSame;
    diff.summary = differs(diff) ? "Changed, but neither better nor worse." : "No difference.";
  }
  if (diff.outcome != Outcome::kSame) {
    diff.summary += describeSpeed(diff);
  }
  if (!diff.complete) {
    diff.summary += " A capture is incomplete, so this may mislead.";
  }
}

}  // namespace

std::string_view outcomeName(Outcome outcome) {
  constexpr std::string_view kNames[] = {"same", "changed", "improvement", "regression"};
  return kNames[static_cast<std::size_t>(outcome)];
}

std::optional<std::int64_t> deltaOf(Count before, Count after) {
  return before && after ? std::optional(static_cast<std::int64_t>(*after - *before)) : std::nullopt;
}

Diff compare(const Report& before, const Report& after) {
  const auto verdict = [](const Report& report) {
    return report.starvation ? std::optional(report.starvation->verdict) : std::nullopt;
  };
  const auto group_name = [](const GroupCause& group) { return group.name; };
  Diff diff{.before = before.counts,
            .after = after.counts,
            .verdict_before = verdict(before),
            .verdict_after = verdict(after),
            .time = timeChange(before, after),
            .causes = changedCosts(before, after, &Report::causes,
                                   [](const Cause& cause) { return std::string(apiStates()[cause.state].name); }),
            .labels = changedCosts(before, after, &Report::labels, group_name),
            .pipelines = changedCosts(before, after, &Report::pipelines, group_name),
            .complete = before.complete && after.complete};
  compareFindings(before, after, diff);
  judge(after, diff);
  return diff;
}

}  // namespace rollscope
