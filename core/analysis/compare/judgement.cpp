#include "core/analysis/compare/judgement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace rollscope {
namespace {

const Finding* firstWrongness(const std::vector<Finding>& findings) {
  const auto found =
      std::find_if(findings.begin(), findings.end(), [](const Finding& finding) { return finding.rule->means_wrong; });
  return found == findings.end() ? nullptr : &*found;
}

bool hasCountedWork(const Report& report) { return report.starvation && report.starvation->counted_draws > 0; }

// Of its labels, or of its pipelines.
std::set<std::string> namesIn(const Report& report, std::vector<GroupTime> GroupTimes::*list) {
  std::set<std::string> names;
  for (const GroupTimes* const times : {&report.measured_times, &report.modelled_times}) {
    for (const GroupTime& group : times->*list) {
      names.insert(group.name);
    }
  }
  names.erase("");
  return names;
}

std::string programName(const Report& report) {
  const std::string command = report.source.program.substr(0, report.source.program.find(' '));
  return command.substr(command.find_last_of('/') + 1);
}

std::string whyIncomparable(const Report& before, const Report& after, const Diff& diff) {
  const auto work = [](const Counts& counts) {
    return counts.draws > 0U ? "draws" : counts.dispatches > 0U ? "only dispatches" : "holds no work";
  };
  if (std::string_view(work(before.counts)) != work(after.counts)) {
    return fmt::format("BEFORE {} and AFTER {}", work(before.counts), work(after.counts));
  }
  const auto shares = [&](std::vector<GroupTime> GroupTimes::*list) {
    const std::set<std::string> earlier = namesIn(before, list);
    const std::set<std::string> later = namesIn(after, list);
    return std::any_of(later.begin(), later.end(), [&](const std::string& name) { return earlier.contains(name); });
  };
  if (!programName(before).empty() && !programName(after).empty() && programName(before) != programName(after) &&
      !shares(&GroupTimes::pipelines) && !shares(&GroupTimes::labels)) {
    return fmt::format("{} and {} share no pipeline or label", programName(before), programName(after));
  }
  return diff.rolls || diff.time ? "" : "they have neither rolls nor times in common";
}

// Returns whether the two ran on the same GPU and driver, as far as they say.
bool warnOfSetups(const Report& before, const Report& after, Diff& diff) {
  const auto warn = [&](const char* what, const std::string& earlier, const std::string& later) {
    if (!earlier.empty() && !later.empty() && earlier != later) {
      diff.warnings.push_back(
          fmt::format("The {} differs, which by itself changes rolls and times: {}, then {}.", what, earlier, later));
    }
  };
  const auto gpu = [](const Report& report) {
    return report.source.gpu.empty() ? report.source.device : report.source.gpu;
  };
  warn("GPU", gpu(before), gpu(after));
  warn("driver", before.source.driver, after.source.driver);
  warn("layer of translation", before.source.translator, after.source.translator);
  const bool alike = diff.warnings.empty();
  for (const auto& [list, noun] :
       {std::pair(&GroupTimes::labels, "labels"), std::pair(&GroupTimes::pipelines, "pipelines")}) {
    if (namesIn(before, list).empty() != namesIn(after, list).empty()) {
      diff.warnings.push_back(fmt::format("{} names no {}, so they are not compared.",
                                          namesIn(before, list).empty() ? "BEFORE" : "AFTER", noun));
    }
  }
  if (diff.verdict_before && diff.verdict_after && hasCountedWork(before) != hasCountedWork(after)) {
    diff.warnings.emplace_back(
        "Only one was recorded with --measure-work, so verdicts and modelled times decide nothing.");
  }
  return alike;
}

void noteWhatIsUnchecked(const Report& before, const Report& after, Diff& diff) {
  if (diff.time && diff.time->distorted) {
    diff.unchecked.emplace_back(before.instrumented || after.instrumented
                                    ? "times are distorted by instrumented shaders"
                                    : "times are distorted by different kinds of timing");
  }
  if (before.counts.rolls > 0U && (!after.counts.rolls || after.draws_without_state > before.draws_without_state)) {
    diff.unchecked.emplace_back("AFTER has draws whose rolls are unknown");
  }
  for (const RuleStatus& status : before.rules) {
    if (status.rule->means_wrong && after.statusOf(*status.rule).coverage < status.coverage) {
      diff.unchecked.push_back(fmt::format("AFTER was not checked for {} as BEFORE was", status.rule->id));
    }
  }
}

// The verdict is of one frame, so it decides only if that frame's loss moved too.
std::optional<Shift> verdictShift(const Report& before, const Report& after, double threshold) {
  if (!before.starvation || !after.starvation || before.starvation->verdict == after.starvation->verdict) {
    return std::nullopt;
  }
  const int direction = after.starvation->verdict > before.starvation->verdict ? 1 : -1;
  for (RunTotals FrameSummary::*const run : {&FrameSummary::light, &FrameSummary::heavy}) {
    const auto loss = [&](const Report& report) {
      return std::vector{static_cast<double>((report.frames[report.starvation->worst_frame].*run).lost_cycles)};
    };
    if (const Shift shift = shiftBetween(loss(before), loss(after), Basis::kModelled, threshold);
        shift.direction == direction) {
      return shift;
    }
  }
  return std::nullopt;
}

// The first figure that moved, in the order in which they decide; or else the least sure of those that did not.
Shift decidingShift(const Report& before, const Report& after, double threshold, const Diff& diff) {
  const auto time_if = [&](Basis basis) {
    return diff.time && diff.time->basis == basis && !diff.time->distorted ? std::optional(diff.time->shift)
                                                                           : std::nullopt;
  };
  const bool models_alike = hasCountedWork(before) == hasCountedWork(after);
  std::optional<Shift> still;
  for (const std::optional<Shift>& shift :
       {time_if(Basis::kMeasured), models_alike ? verdictShift(before, after, threshold) : std::nullopt, diff.rolls,
        models_alike ? time_if(Basis::kModelled) : std::nullopt}) {
    if (shift && shift->direction != 0) {
      return *shift;
    }
    still = shift && (!still || shift->confidence < still->confidence) ? shift : still;
  }
  return still.value_or(Shift());
}

bool differs(const Diff& diff) {
  bool found = !diff.causes.empty() || !diff.labels.empty() || !diff.pipelines.empty() || !diff.shaders.empty() ||
               !diff.new_findings.empty() || !diff.fixed_findings.empty() || !diff.unchecked_findings.empty() ||
               (diff.time && diff.time->before_ns != diff.time->after_ns);
  Counts::forEach([&](auto, auto, Count Counts::*count) { found |= diff.before.*count != diff.after.*count; });
  return found;
}

std::string describeSpeed(const Diff& diff) {
  std::string text;
  if (diff.rolls && diff.before.draws > 0U) {
    text = fmt::format(" Rolls in a typical frame go from {} to {}.",
                       formatCount(std::llround(diff.rolls->before.typical)),
                       formatCount(std::llround(diff.rolls->after.typical)));
  }
  if (diff.time && diff.time->distorted) {
    text += " Times are distorted by the recording, and decide nothing.";
  } else if (diff.time) {
    text += fmt::format(" A typical frame goes from {} to {} ({}).",
                        formatNs(std::llround(diff.time->shift.before.typical)),
                        formatNs(std::llround(diff.time->shift.after.typical)),
                        diff.time->basis == Basis::kMeasured ? "measured" : "modelled, light run");
  }
  return text;
}

void chooseOutcome(const Report& after, const Shift& speed, Diff& diff) {
  const Finding* const broken = firstWrongness(diff.new_findings);
  const Finding* const mended = firstWrongness(diff.fixed_findings);
  const Finding* const wrong = firstWrongness(after.findings);
  const auto conclude = [&](Outcome outcome, Confidence confidence, std::string summary) {
    diff.outcome = outcome;
    diff.confidence = confidence;
    diff.summary = std::move(summary);
  };
  if (broken != nullptr) {
    conclude(Outcome::kRegression, Confidence::kHigh,
             fmt::format("Regression: {}wrong ({}).", speed.direction < 0 ? "faster, but " : "", broken->rule->id));
  } else if (wrong == nullptr && mended != nullptr) {
    conclude(Outcome::kImprovement,
             firstWrongness(diff.unchecked_findings) == nullptr ? Confidence::kHigh : Confidence::kLow,
             fmt::format("Improvement: no longer wrong ({}).", mended->rule->id));
  } else if (wrong != nullptr && differs(diff) && speed.direction <= 0) {
    conclude(Outcome::kChanged, Confidence::kHigh, fmt::format("Changed, and still wrong ({}).", wrong->rule->id));
  } else if (speed.direction != 0) {
    conclude(speed.direction > 0 ? Outcome::kRegression : Outcome::kImprovement, speed.confidence,
             speed.direction > 0 ? "Regression." : "Improvement.");
  } else if (differs(diff)) {
    conclude(Outcome::kChanged, speed.confidence, "No change beyond the threshold and the frames' own spread.");
  } else {
    conclude(Outcome::kSame, Confidence::kHigh, "No difference.");
  }
}

}  // namespace

void judgeDiff(const Report& before, const Report& after, double threshold, Diff& diff) {
  const bool setups_alike = warnOfSetups(before, after, diff);
  noteWhatIsUnchecked(before, after, diff);
  diff.incomparable = whyIncomparable(before, after, diff);
  if (!diff.incomparable.empty()) {
    diff.outcome = Outcome::kChanged;
    diff.summary = "These cannot be compared: " + diff.incomparable + '.';
    return;
  }
  Shift speed = decidingShift(before, after, threshold, diff);
  speed.confidence = std::min(speed.confidence, setups_alike ? Confidence::kHigh : Confidence::kMedium);
  chooseOutcome(after, speed, diff);
  for (const Finding& finding : diff.new_findings) {
    if (before.statusOf(*finding.rule).coverage != Coverage::kChecked) {
      diff.warnings.push_back(
          fmt::format("BEFORE was not fully checked for {}, and may have it too.", finding.rule->id));
    }
  }
  if (!diff.complete) {
    diff.confidence = Confidence::kLow;
  }
  if (diff.outcome != Outcome::kSame) {
    diff.summary += describeSpeed(diff) + fmt::format(" Confidence is {}.", confidenceName(diff.confidence));
  }
  if (!diff.complete) {
    diff.summary += " A capture is incomplete, so this may mislead.";
  }
}

}  // namespace rollscope
