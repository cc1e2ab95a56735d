#include <fmt/format.h>

#include <cmath>

#include "core/analysis/compare/diff.h"
#include "core/analysis/rolls/verdict_words.h"

namespace rollscope {
namespace {

// A figure of the mean frame, which need not be whole.
Cell meanCell(std::optional<double> mean) {
  return Cell(mean).as(mean && std::abs(*mean) < 100 && *mean != std::round(*mean) ? Unit::kNumber : Unit::kCount);
}

std::string spreadsText(const Shift& shift, std::string (*format)(std::int64_t)) {
  const auto range = [&](const Spread& spread) {
    const std::string low = format(nearestWhole(spread.low));
    const std::string high = format(nearestWhole(spread.high));
    // "156 to 157 µs".
    const std::size_t unit = low.find(' ');
    const bool same_unit = unit != std::string::npos && high.ends_with(low.substr(unit));
    return low == high ? low : (same_unit ? low.substr(0, unit) : low) + " to " + high;
  };
  const std::string before = range(shift.before);
  const std::string after = range(shift.after);
  return before + (before == after ? " on both sides" : ", then " + after);
}

Table totalsTable(const Diff& diff) {
  struct Total {
    std::string name;
    Cell before, after, change;
    std::string spread;
  };
  std::vector<Total> totals{
      {"Frames", diff.before.frames, diff.after.frames, deltaOf(diff.before.frames, diff.after.frames)}};
  Counts::forEach([&](auto, const char* words, Count Counts::*count) {
    const auto before = Diff::perFrame(diff.before, diff.before.*count);
    const auto after = Diff::perFrame(diff.after, diff.after.*count);
    if (count != &Counts::frames && (before || after)) {
      totals.push_back(
          {words, meanCell(before), meanCell(after), before && after ? meanCell(*after - *before) : Cell()});
    }
    if (count == &Counts::rolls && diff.rolls) {
      totals.back().spread =
          spreadsText(*diff.rolls, [](std::int64_t rolls) { return formatCount(static_cast<std::uint64_t>(rolls)); });
    }
  });
  if (const auto& time = diff.time) {
    const auto ns = [](std::int64_t value) { return Cell(value).as(Unit::kDuration); };
    totals.push_back({fmt::format("Time ({})", time->distorted ? "distorted" : basisName(time->basis)),
                      ns(time->before_ns), ns(time->after_ns),
                      time->distorted ? Cell() : ns(time->after_ns - time->before_ns),
                      spreadsText(time->shift, formatNs)});
  }
  if (diff.verdict_before || diff.verdict_after) {
    const auto name = [](std::optional<Verdict> verdict) { return verdict ? Cell(verdictInWords(*verdict)) : Cell(); };
    totals.push_back({"Verdict (modelled)", name(diff.verdict_before), name(diff.verdict_after), Cell::Inapplicable()});
  }
  Table table = tableOf<Total>(
      std::move(totals),
      {{{"name", "Figure"}, &Total::name},
       {{"before", "Before", Unit::kCount}, &Total::before},
       {{"after", "After", Unit::kCount}, &Total::after},
       {{.key = "change", .title = "Change", .unit = Unit::kCount, .is_change = true}, &Total::change},
       {{"spread", "Spread", Unit::kText, "Over the frames, less the warm-up and the highest and lowest tenth."},
        &Total::spread}});
  table.title = "The mean frame";
  return table;
}

Table costTable(const Diff& diff, const std::vector<CostChange>& changes, const char* title, const char* noun) {
  const auto change = [before = diff.before, after = diff.after](auto RollCost::*part) {
    return [=](const CostChange& row) {
      return *Diff::perFrame(after, row.after.*part) - *Diff::perFrame(before, row.before.*part);
    };
  };
  using Row = const CostChange&;
  Table table = tableOf<CostChange>(
      changes,
      {{{"name", noun}, &CostChange::name},
       {{"rolls_before", "Before", Unit::kCount},
        [side = diff.before](Row row) { return meanCell(Diff::perFrame(side, row.before.rolls)); }},
       {{"rolls_after", "After", Unit::kCount},
        [side = diff.after](Row row) { return meanCell(Diff::perFrame(side, row.after.rolls)); }},
       {{.key = "redundant", .title = "Redundant", .unit = Unit::kCount, .is_change = true},
        [of = change(&RollCost::redundant)](Row row) { return meanCell(of(row)); }},
       {{.key = "lost_ns", .title = "Lost", .unit = Unit::kDuration, .basis = Basis::kModelled, .is_change = true},
        change(&RollCost::lost_ns)}});
  table.title = title;
  return table;
}

Table timeTable(const std::vector<GroupTimeChange>& changes, Basis basis, const char* title, const char* noun) {
  const auto side = [](std::optional<double> GroupTimeChange::*ns) {
    return [ns](const GroupTimeChange& row) { return row.*ns ? Cell(row.*ns) : Cell(Cell::Inapplicable()); };
  };
  Table table = tableOf<GroupTimeChange>(
      changes, {{{"name", noun}, &GroupTimeChange::name},
                {{"before_ns", "Before", Unit::kDuration, "", basis}, side(&GroupTimeChange::before_ns)},
                {{"after_ns", "After", Unit::kDuration, "", basis}, side(&GroupTimeChange::after_ns)},
                {{.key = "change_ns", .title = "Change", .unit = Unit::kDuration, .is_change = true},
                 &GroupTimeChange::change}});
  table.title = title;
  return table;
}

}  // namespace

std::vector<Table> diffTables(const Diff& diff) {
  const TimeChange time = diff.time.value_or(TimeChange());
  return {totalsTable(diff),
          costTable(diff, diff.causes, "Rolls a frame by state", "State"),
          costTable(diff, diff.labels, "Rolls a frame by label", "Label"),
          costTable(diff, diff.pipelines, "Rolls a frame by pipeline", "Pipeline"),
          timeTable(time.kernels, time.basis, "Time a frame by kernel", "Kernel"),
          timeTable(time.labels, time.basis, "Time a frame by label", "Label"),
          timeTable(time.pipelines, time.basis, "Time a frame by pipeline", "Pipeline"),
          shaderChangeTable(diff),
          diff.traced_kernels};
}

}  // namespace rollscope
