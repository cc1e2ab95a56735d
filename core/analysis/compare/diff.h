// What changed between two reports, frame against frame, and how sure that is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/compare/shift.h"
#include "core/model/report.h"

namespace rollscope {

// Sums over a side's frames.
struct RollCost {
  std::uint64_t rolls = 0;
  std::uint64_t redundant = 0;
  std::int64_t lost_ns = 0;  // in the light run
};

// An API state, a label or a pipeline whose rolls differ in the mean frame.
struct CostChange {
  std::string name;
  RollCost before;
  RollCost after;
};

// A kernel, a label or a pipeline, with its time in the mean frame. Absent where a side does not have it.
struct GroupTimeChange {
  std::string name;
  std::optional<double> before_ns;
  std::optional<double> after_ns;

  double change() const { return after_ns.value_or(0) - before_ns.value_or(0); }
};

struct TimeChange {
  Basis basis = Basis::kModelled;  // measured GPU time if both have it, else the light run's total
  std::int64_t before_ns = 0;      // for the mean frame
  std::int64_t after_ns = 0;
  Shift shift;
  bool distorted = false;                // by a side's recording, so it decides nothing
  std::vector<GroupTimeChange> kernels;  // the largest change first
  std::vector<GroupTimeChange> labels;
  std::vector<GroupTimeChange> pipelines;  // of draws
};

// A stage of a pipeline that both sides name.
struct ShaderChange {
  ShaderUse before;
  ShaderUse after;
};

enum class Outcome : std::uint8_t { kSame, kChanged, kImprovement, kRegression };

std::string_view outcomeName(Outcome outcome);

inline constexpr double kDiffThreshold = 0.05;

struct Diff {
  Counts before;
  Counts after;
  std::optional<Verdict> verdict_before;
  std::optional<Verdict> verdict_after;
  std::optional<Shift> rolls;
  std::optional<TimeChange> time;
  std::vector<CostChange> causes;  // the largest change first
  std::vector<CostChange> labels;
  std::vector<CostChange> pipelines;
  std::vector<ShaderChange> shaders;  // in registers, occupancy or instructions
  Table traced_kernels;               // from instruction timing; it decides nothing
  std::vector<Finding> new_findings;
  std::vector<Finding> fixed_findings;
  std::vector<Finding> unchecked_findings;  // of `before`, which `after` was not fully checked for
  bool complete = true;                     // both captures are

  // Correctness comes first: a run that is faster and wrong is a regression.
  Outcome outcome = Outcome::kSame;
  Confidence confidence = Confidence::kLow;
  std::string summary;
  std::vector<std::string> warnings;   // sentences: how the two recordings differ
  std::string incomparable;            // a clause, if nothing can be concluded
  std::vector<std::string> unchecked;  // clauses: where a regression could hide

  // A side's sum as that of its mean frame.
  static std::optional<double> perFrame(const Counts& side, std::optional<double> sum);
};

// A change by less than `threshold`, a share, is not called one.
Diff compare(const Report& before, const Report& after, double threshold = kDiffThreshold);
// The totals, and then the changes in rolls and in time. Each is there, though it may have no rows.
std::vector<Table> diffTables(const Diff& diff);

std::vector<ShaderChange> changedShaders(const Report& before, const Report& after);
Table shaderChangeTable(const Diff& diff);

// Empty if either is unknown.
std::optional<std::int64_t> deltaOf(Count before, Count after);

}  // namespace rollscope
