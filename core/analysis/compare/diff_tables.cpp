#include <fmt/format.h>

#include "core/analysis/compare/diff.h"

namespace rollscope {
namespace {

Table totalsTable(const Diff& diff) {
  struct Total {
    std::string name;
    Cell before, after, change;
  };
  std::vector<Total> totals;
  Counts::forEach([&](auto, const char* words, Count Counts::*count) {
    if (diff.before.*count || diff.after.*count) {
      totals.push_back({words, diff.before.*count, diff.after.*count, deltaOf(diff.before.*count, diff.after.*count)});
    }
  });
  if (const auto& time = diff.time) {
    const auto ns = [](std::int64_t value) { return Cell(value).as(Unit::kDuration); };
    totals.push_back({fmt::format("Mean frame ({})", basisName(time->basis)), ns(time->before_ns), ns(time->after_ns),
                      ns(time->after_ns - time->before_ns)});
  }
  if (diff.verdict_before || diff.verdict_after) {
    const auto name = [](std::optional<Verdict> verdict) { return verdict ? Cell(verdictName(*verdict)) : Cell(); };
    totals.push_back({"Verdict (modelled)", name(diff.verdict_before), name(diff.verdict_after), Cell::Inapplicable()});
  }
  Table table =
      tableOf<Total>(std::move(totals),
                     {{{"name", "Figure"}, &Total::name},
                      {{"before", "Before", Unit::kCount}, &Total::before},
                      {{"after", "After", Unit::kCount}, &Total::after},
                      {{.key = "change", .title = "Change", .unit = Unit::kCount, .is_change = true}, &Total::change}});
  table.title = "Totals";
  return table;
}

Table changeTable(const std::vector<CostChange>& changes, const char* title, const char* noun) {
  using Row = const CostChange&;
  Table table = tableOf<CostChange>(
      changes,
      {{{"name", noun}, &CostChange::name},
       {{"rolls_before", "Rolls before", Unit::kCount}, [](Row row) { return row.before.rolls; }},
       {{"rolls_after", "After", Unit::kCount}, [](Row row) { return row.after.rolls; }},
       {{.key = "redundant", .title = "Redundant", .unit = Unit::kCount, .is_change = true},
        [](Row row) { return deltaOf(row.before.redundant, row.after.redundant); }},
       {{.key = "lost_ns", .title = "Lost", .unit = Unit::kDuration, .basis = Basis::kModelled, .is_change = true},
        [](Row row) { return row.after.lost_ns - row.before.lost_ns; }}});
  table.title = title;
  return table;
}

}  // namespace

std::vector<Table> diffTables(const Diff& diff) {
  return {totalsTable(diff), changeTable(diff.causes, "Changes by state", "State"),
          changeTable(diff.labels, "Changes by label", "Label"),
          changeTable(diff.pipelines, "Changes by pipeline", "Pipeline")};
}

}  // namespace rollscope
