#pragma once

#include <string>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

struct RollCost {
  std::uint64_t rolls = 0;
  std::uint64_t redundant = 0;
  std::int64_t lost_ns = 0;  // in the light run
  bool operator==(const RollCost&) const = default;
};

// An API state, a label or a pipeline whose rolls differ.
struct CostChange {
  std::string name;
  RollCost before;
  RollCost after;
};

struct TimeChange {
  Basis basis = Basis::kModelled;  // measured GPU time if both have it, else the light run's total
  std::int64_t before_ns = 0;      // for the mean frame
  std::int64_t after_ns = 0;
};

enum class Outcome : std::uint8_t { kSame, kChanged, kImprovement, kRegression };

std::string_view outcomeName(Outcome outcome);

struct Diff {
  Counts before;
  Counts after;
  std::optional<Verdict> verdict_before;
  std::optional<Verdict> verdict_after;
  std::optional<TimeChange> time;
  std::vector<CostChange> causes;  // the largest change first
  std::vector<CostChange> labels;
  std::vector<CostChange> pipelines;
  std::vector<Finding> new_findings;
  std::vector<Finding> fixed_findings;
  std::vector<Finding> unchecked_findings;  // of `before`, which `after` was not fully checked for
  bool complete = true;  // both captures are

  // Correctness comes first: a run that is faster and wrong is a regression.
  Outcome outcome = Outcome::kSame;
  std::string summary;
};

Diff compare(const Report& before, const Report& after);
// The totals, and then the changes by state, label and pipeline.
std::vector<Table> diffTables(const Diff& diff);

// Empty if either count is unknown.
std::optional<std::int64_t> deltaOf(Count before, Count after);

}  // namespace rollscope
