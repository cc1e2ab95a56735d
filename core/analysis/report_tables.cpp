// The tables of a report's frames, counts, findings and rules.
#include <functional>

#include "core/analysis/analyzer.h"
#include "core/analysis/rolls/verdict_words.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

// `rule_of(row)` gives a const Rule*.
template <typename Row>
std::vector<Field<Row>> ruleFields(auto rule_of, const char* title_of_ids) {
  return {{{"id", title_of_ids}, [rule_of](const Row& row) { return std::invoke(rule_of, row)->id; }},
          {{"severity", "Severity"},
           [rule_of](const Row& row) { return severityName(std::invoke(rule_of, row)->severity); }}};
}

}  // namespace

Result<Table> frameTable(const TableSource& source) {
  const auto& report = source.needReport();
  const Basis counted = source.capture->countBasis();
  using Row = const FrameSummary&;
  const auto if_rolls = [known = report->counts.rolls.has_value()](std::uint64_t FrameSummary::*count) {
    return [known, count](Row frame) { return known ? Cell(frame.*count) : Cell(); };
  };
  const auto clock = report->starvation ? std::optional(report->starvation->clock) : std::nullopt;
  const auto modelled = [clock, run = source.run](std::int64_t RunTotals::*cycles) {
    return [=](Row frame) {
      return clock ? Cell(Ticks{(run == Run::kLight ? frame.light : frame.heavy).*cycles, *clock}) : Cell();
    };
  };
  Table table = tableOf<FrameSummary>(
      report, report->frames,
      {{{"frame", "Frame", Unit::kNumber}, &FrameSummary::frame},
       {{"draws", "Draws", Unit::kCount, "", counted}, &FrameSummary::draws},
       {{"dispatches", "Dispatches", Unit::kCount, "", counted}, &FrameSummary::dispatches},
       {{"rolls", "Rolls", Unit::kCount, terms::kRoll, counted}, if_rolls(&FrameSummary::rolls)},
       {{"redundant_rolls", "Redundant", Unit::kCount, terms::kRedundantRoll, counted},
        if_rolls(&FrameSummary::redundant_rolls)},
       {{"measured_ns", "GPU span", Unit::kDuration, "From its first start to its last end.", Basis::kMeasured},
        [](Row frame) { return frame.measured_ns > 0 ? Cell(frame.measured_ns) : Cell(); }},
       {{"modelled_ns", "Total", Unit::kDuration, "", Basis::kModelled}, modelled(&RunTotals::total_cycles)},
       {{"stall_ns", "Stalled", Unit::kDuration, terms::kStall, Basis::kModelled}, modelled(&RunTotals::stall_cycles)},
       {{"lost_ns", "Lost", Unit::kDuration, terms::kTimeLost, Basis::kModelled}, modelled(&RunTotals::lost_cycles)},
       {{"verdict", "", Unit::kText, "", Basis::kModelled},
        [clock](Row frame) { return clock ? Cell(verdictName(frame.verdict)) : Cell(); }},
       {{"", "Verdict", Unit::kText, "", Basis::kModelled},
        [clock](Row frame) { return clock ? Cell(verdictInWords(frame.verdict)) : Cell(); }}});
  table.event = [report](std::size_t row) { return report->frames[row].first_event; };
  // People are spared a column that is unknown throughout.
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t row = 0;
    while (row < table.rows && !table.cell(row, column).hasValue()) {
      ++row;
    }
    if (row > 0 && row == table.rows) {
      table.columns[column].title.clear();
    }
  }
  return table;
}

Result<Table> countTable(const TableSource& source) {
  struct NamedCount {
    const char* key;
    const char* words;
    Cell value;
  };
  const Report& report = *source.needReport();
  std::vector<NamedCount> counts;
  Counts::forEach([&](const char* key, const char* words, Count Counts::*count) {
    counts.push_back({key, words, report.counts.*count});
  });
  if (report.counts.rolls > 0U) {
    counts.push_back({"draws_per_context", "Draws per context", Cell(report.drawsPerContext()).as(Unit::kNumber)});
  }
  Table table = tableOf<NamedCount>(
      std::move(counts), {{{"name", ""}, &NamedCount::key},
                          {{"", "Name"}, &NamedCount::words},
                          {{"count", "Count", Unit::kCount, "", source.capture->countBasis()}, &NamedCount::value}});
  table.is_pairs = true;
  return table;
}

Result<Table> findingTable(const TableSource& source) {
  const auto& report = source.needReport();
  std::vector<Field<Finding>> fields = ruleFields<Finding>(&Finding::rule, "");
  fields.insert(fields.end(), {{{"basis", "Basis"}, [](const Finding& finding) { return basisName(finding.basis); }},
                               {{"title", "Finding"}, &Finding::title},
                               {{"subject", "Subject"}, [](const Finding& finding) { return finding.subject(); }},
                               {{"message", "Evidence"}, &Finding::message},
                               {{"remedy", "Remedy"}, &Finding::remedy}});
  Table table = tableOf<Finding>(report, report->findings, std::move(fields));
  table.order = {"title"};
  table.event = [report](std::size_t row) {
    const std::vector<EventIndex>& events = report->findings[row].events;
    return events.empty() ? std::nullopt : std::optional(events.front());
  };
  return table;
}

Result<Table> ruleTable(const TableSource& source) {
  const auto& report = source.needReport();
  using Row = const RuleStatus&;
  return tableOf<RuleStatus>(report, report->rules,
                             {{{"id", ""}, [](Row status) { return status.rule->id; }},
                              {{"title", "Rule"}, [](Row status) { return status.rule->title; }},
                              {{"checked", "Checked"}, [](Row status) { return coverageName(status.coverage); }},
                              {{"found", "Found", Unit::kFlag},
                               [&found = *report](Row status) {
                                 const bool is_found = found.find(status.rule->id) != nullptr;
                                 return is_found || status.coverage == Coverage::kChecked ? Cell(is_found) : Cell();
                               }},
                              {{"reason", "Why not"}, &RuleStatus::reason}});
}

Table ruleList() {
  using Row = const Rule*;
  std::vector<Field<Row>> fields = ruleFields<Row>(std::identity(), "Rule");
  fields.insert(fields.end(), {{{"title", "Title"}, &Rule::title},
                               {{"means_wrong", "Wrong result", Unit::kFlag}, &Rule::means_wrong},
                               {{"implies", "Also fails"},
                                [](Row rule) { return rule->implies != nullptr ? rule->implies->id : ""; }},
                               {{"needs", "Needs"}, &Rule::needs}});
  return tableOf<Row>(allRules(), std::move(fields));
}

}  // namespace rollscope
