#include "core/analysis/compare/diff.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/compare/judgement.h"
#include "core/analysis/instructions/timing_tables.h"

namespace rollscope {
namespace {

template <typename Entry, typename NameOf>
std::vector<CostChange> changedCosts(const Report& before, const Report& after, std::vector<Entry> Report::*list,
                                     NameOf name_of, double threshold) {
  std::map<std::string, CostChange> by_name;
  for (const auto& [report, side] : {std::pair(&before, &CostChange::before), std::pair(&after, &CostChange::after)}) {
    for (const Entry& entry : report->*list) {
      RollCost& cost = by_name[name_of(entry)].*side;
      cost.rolls += entry.rolls;
      cost.redundant += entry.redundant;
      cost.lost_ns += report->starvation->clock.toNs(std::llround(entry.lost_cycles));
    }
  }
  const auto moved = [&](const CostChange& change, auto RollCost::*part) {
    return std::abs(*Diff::perFrame(after.counts, change.after.*part) -
                    *Diff::perFrame(before.counts, change.before.*part));
  };
  std::vector<CostChange> changes;
  for (const auto& [name, change] : by_name) {
    // Less than a roll a frame comes from frames that differ among themselves.
    if (std::max(moved(change, &RollCost::rolls), moved(change, &RollCost::redundant)) >= 1 ||
        moved(change, &RollCost::lost_ns) > threshold * *Diff::perFrame(before.counts, change.before.lost_ns)) {
      changes.push_back({name, change.before, change.after});
    }
  }
  const auto size = [&](const CostChange& change) {
    return std::pair(moved(change, &RollCost::lost_ns), moved(change, &RollCost::rolls));
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const CostChange& a, const CostChange& b) { return size(a) > size(b); });
  return changes;
}

void compareCosts(const Report& before, const Report& after, double threshold, Diff& diff) {
  diff.causes = changedCosts(
      before, after, &Report::causes, [](const Cause& cause) { return std::string(apiStates()[cause.state].name); },
      threshold);
  for (const auto& [list, changes] :
       {std::pair(&Report::labels, &diff.labels), std::pair(&Report::pipelines, &diff.pipelines)}) {
    if (!(before.*list).empty() && !(after.*list).empty()) {
      *changes = changedCosts(
          before, after, list, [](const GroupCause& group) { return group.name; }, threshold);
    }
  }
}

// A value for each frame that has one. Frame 0 holds the warm-up, and is left out if others remain.
std::vector<double> frameValues(const Report& report, const auto& value_of) {
  std::vector<double> values;
  std::optional<double> warm_up;
  for (const FrameSummary& frame : report.frames) {
    const std::optional<double> value = frame.events > 0 ? value_of(report, frame) : std::nullopt;
    if (value && frame.frame == 0) {
      warm_up = value;
    } else if (value) {
      values.push_back(*value);
    }
  }
  return values.empty() && warm_up ? std::vector{*warm_up} : values;
}

std::optional<Shift> shiftOf(const Report& before, const Report& after, Basis basis, double threshold,
                             const auto& value_of) {
  std::vector<double> earlier = frameValues(before, value_of);
  std::vector<double> later = frameValues(after, value_of);
  return earlier.empty() || later.empty()
             ? std::nullopt
             : std::optional(shiftBetween(std::move(earlier), std::move(later), basis, threshold));
}

std::optional<double> measuredNs(const Report& /*report*/, const FrameSummary& frame) {
  return frame.measured_ns > 0 ? std::optional<double>(frame.measured_ns) : std::nullopt;
}

std::optional<double> modelledNs(const Report& report, const FrameSummary& frame) {
  return report.starvation ? std::optional(Ticks{frame.light.total_cycles, report.starvation->clock}.fineNs())
                           : std::nullopt;
}

std::vector<GroupTimeChange> changedTimes(const Report& before, const Report& after, GroupTimes Report::*times,
                                          std::vector<GroupTime> GroupTimes::*list, std::optional<bool> kernels) {
  std::map<std::string, GroupTimeChange> by_name;
  for (const auto& [report, side] :
       {std::pair(&before, &GroupTimeChange::before_ns), std::pair(&after, &GroupTimeChange::after_ns)}) {
    const std::vector<GroupTime>& groups = report->*times.*list;
    if (std::all_of(groups.begin(), groups.end(), [](const GroupTime& group) { return group.name.empty(); })) {
      return {};
    }
    for (const GroupTime& group : groups) {
      if (!group.name.empty() && kernels.value_or(group.is_kernel) == group.is_kernel) {
        GroupTimeChange& change = by_name.try_emplace(group.name, GroupTimeChange{group.name}).first->second;
        change.*side = (change.*side).value_or(0) + *Diff::perFrame(report->counts, group.total_ns);
      }
    }
  }
  std::vector<GroupTimeChange> changes;
  for (const auto& entry : by_name) {
    if (std::abs(entry.second.change()) >= 1) {
      changes.push_back(entry.second);
    }
  }
  std::stable_sort(changes.begin(), changes.end(),
                   [](const auto& a, const auto& b) { return std::abs(a.change()) > std::abs(b.change()); });
  return changes;
}

std::optional<TimeChange> timeChange(const Report& before, const Report& after, double threshold) {
  const auto measured = shiftOf(before, after, Basis::kMeasured, threshold, measuredNs);
  const auto shift = measured ? measured : shiftOf(before, after, Basis::kModelled, threshold, modelledNs);
  if (!shift) {
    return std::nullopt;
  }
  const auto mean = [&](const Report& report) {
    double total = 0;
    int frames = 0;
    for (const FrameSummary& frame : report.frames) {
      const auto ns = (measured ? measuredNs : modelledNs)(report, frame);
      total += ns.value_or(0);
      frames += ns ? 1 : 0;
    }
    return std::llround(total / frames);
  };
  TimeChange time{measured ? Basis::kMeasured : Basis::kModelled, mean(before), mean(after), *shift};
  time.distorted =
      measured && (before.instrumented || after.instrumented || before.source.timing != after.source.timing);
  if (!time.distorted) {
    const auto times = measured ? &Report::measured_times : &Report::modelled_times;
    time.kernels = changedTimes(before, after, times, &GroupTimes::pipelines, true);
    time.labels = changedTimes(before, after, times, &GroupTimes::labels, std::nullopt);
    time.pipelines = changedTimes(before, after, times, &GroupTimes::pipelines, false);
  }
  return time;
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

}  // namespace

std::string_view outcomeName(Outcome outcome) {
  constexpr std::string_view kNames[] = {"same", "changed", "improvement", "regression"};
  return kNames[static_cast<std::size_t>(outcome)];
}

std::optional<std::int64_t> deltaOf(Count before, Count after) {
  return before && after ? std::optional(static_cast<std::int64_t>(*after - *before)) : std::nullopt;
}

std::optional<double> Diff::perFrame(const Counts& side, std::optional<double> sum) {
  return sum ? std::optional(*sum / static_cast<double>(std::max<std::uint64_t>(side.frames.value_or(1), 1)))
             : std::nullopt;
}

Diff compare(const Report& before, const Report& after, double threshold) {
  const auto verdict = [](const Report& report) {
    return report.starvation ? std::optional(report.starvation->verdict) : std::nullopt;
  };
  const auto rolls = [](const Report& report, const FrameSummary& frame) {
    return report.counts.rolls ? std::optional<double>(frame.rolls) : std::nullopt;
  };
  Diff diff{.before = before.counts,
            .after = after.counts,
            .verdict_before = verdict(before),
            .verdict_after = verdict(after),
            .rolls = shiftOf(before, after, Basis::kExact, threshold, rolls),
            .time = timeChange(before, after, threshold),
            .complete = before.complete && after.complete};
  if (before.starvation && after.starvation) {
    compareCosts(before, after, threshold, diff);
  }
  diff.shaders = changedShaders(before, after);
  diff.traced_kernels = isa::timingChanges(before.instruction_timing.get(), after.instruction_timing.get());
  compareFindings(before, after, diff);
  judgeDiff(before, after, threshold, diff);
  return diff;
}

}  // namespace rollscope
