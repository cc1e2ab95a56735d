// The tables that say where rolls come from, and what they cost.
#include "core/analysis/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/verdict_words.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

// Without a verdict, the loss is unknown.
template <typename Row>
Field<Row> lostField(const Report& report) {
  const auto ns_per_cycle =
      report.starvation ? std::optional(Ticks{1, report.starvation->clock}.fineNs()) : std::nullopt;
  return {
      {"lost_ns", "Lost", Unit::kDuration, std::string(terms::kTimeLost) + " Of the light run, shared among the rolls.",
       Basis::kModelled, Column::Total::kSum},
      [ns_per_cycle](const Row& row) {
        return ns_per_cycle ? Cell(std::round(row.lost_cycles) * *ns_per_cycle) : Cell();
      }};
}

// Rolls are counted, and their cost is modelled in cycles.
Result<Table> ofRolls(Table table, const Report& report) {
  if (!report.counts.rolls) {
    return fail(kRollsUnknown);
  }
  table.clock = report.starvation ? std::optional(report.starvation->clock) : std::nullopt;
  return table;
}

Result<Table> groupTable(const TableSource& source, std::vector<GroupCause> Report::*list, const char* key,
                         const char* title) {
  const auto& report = source.needReport();
  const Basis counted = source.capture->countBasis();
  constexpr auto kSum = Column::Total::kSum;
  return ofRolls(
      tableOf<GroupCause>(
          report, *report.*list,
          {{{key, title}, &GroupCause::name},
           lostField<GroupCause>(*report),
           {{"draws", "Draws", Unit::kCount, "", counted, kSum}, &GroupCause::draws},
           {{"rolls", "Rolls", Unit::kCount, terms::kRoll, counted, kSum}, &GroupCause::rolls},
           {{"redundant", "Redundant", Unit::kCount, terms::kRedundantRoll, counted, kSum}, &GroupCause::redundant},
           {{"states", "Mostly", Unit::kText, "The states most to blame."},
            [api = report->source.api](const GroupCause& group) { return describeChange(api, {group.states}, 2); }}}),
      *report);
}

Result<Starvation> starvationOf(const Report& report) {
  return report.starvation ? Result<Starvation>(*report.starvation) : fail(report.no_verdict_reason);
}

}  // namespace

Result<Table> causeTable(const TableSource& source) {
  const auto& report = source.needReport();
  const Basis counted = source.capture->countBasis();
  const bool translated = isTranslated(report->source.api);
  using Row = const Cause&;
  return ofRolls(
      tableOf<Cause>(
          report, report->causes,
          {{{"state", "State", Unit::kText, "Under its name in Vulkan."},
            [](Row cause) { return apiStates()[cause.state].name; }},
           lostField<Cause>(*report),
           {{"rolls", "Rolls", Unit::kCount, terms::kInvolved, counted}, &Cause::rolls},
           {{"redundant", "Redundant", Unit::kCount, terms::kRedundant, counted}, &Cause::redundant},
           {{"wholly_redundant", "Wholly redundant", Unit::kCount, terms::kWhollyRedundant, counted},
            &Cause::wholly_redundant},
           {{"sole_cause", "Sole cause", Unit::kCount, terms::kSoleCause, counted}, &Cause::sole_cause},
           {{"call", translated ? "" : "Set by", Unit::kText, "The call that the program most often made to set it."},
            [](Row cause) { return cause.call && cause.call->empty() ? Cell("the driver") : Cell(cause.call); }},
           {{"group", ""}, [](Row cause) { return apiStates()[cause.state].group; }},
           {{"registers", ""}, [](Row cause) { return fmt::format("{}", fmt::join(cause.registers, " ")); }},
           {{"api_call", translated ? "Set by" : "", Unit::kText, "The program's own call, inferred from the state."},
            [](Row cause) { return cause.api_call.empty() ? Cell() : Cell(cause.api_call); }}}),
      *report);
}

Result<Table> habitTable(const TableSource& source) {
  const auto& report = source.needReport();
  const bool knows_calls = std::any_of(report->habits.begin(), report->habits.end(),
                                       [](const Habit& habit) { return !habit.calls.empty(); });
  const auto names = [](const Habit& habit) {
    std::vector<std::string_view> states;
    forEachState(habit.states, [&](StateId state) { states.push_back(apiStates()[state].name); });
    return fmt::format("{}", fmt::join(states, " "));
  };
  Table table = tableOf<Habit>(
      report, report->habits,
      {lostField<Habit>(*report),
       {{"rolls", "Rolls", Unit::kCount, terms::kRoll, source.capture->countBasis(), Column::Total::kSum},
        &Habit::rolls},
       {{"cause", "Cause"}, &Habit::words},
       {{"calls", knows_calls && !isTranslated(report->source.api) ? "Calls" : "", Unit::kText,
         "The calls that the program made before those draws to that end."},
        [](const Habit& habit) { return fmt::format("{}", fmt::join(habit.calls, " ")); }},
       {{"states", ""}, names},
       {{"redundant", "", Unit::kFlag}, &Habit::redundant},
       {{"api_calls", ""}, [](const Habit& habit) { return fmt::format("{}", fmt::join(habit.api_calls, "; ")); }}});
  table.event = [report](std::size_t row) { return report->habits[row].first_event; };
  return ofRolls(std::move(table), *report);
}

Result<Table> labelTable(const TableSource& source) { return groupTable(source, &Report::labels, "label", "Label"); }

Result<Table> pipelineTable(const TableSource& source) {
  return groupTable(source, &Report::pipelines, "pipeline", "Pipeline");
}

Result<Table> registerTable(const TableSource& source) {
  const auto& report = source.needReport();
  return ofRolls(tableOf<RegisterCount>(
                     report, report->top_changed_registers,
                     {{{"register", "Register"}, &RegisterCount::name},
                      {{"rolls", "Rolls", Unit::kCount, "", source.capture->countBasis()}, &RegisterCount::rolls}}),
                 *report);
}

Result<Table> runTable(const TableSource& source) {
  struct NamedRun : RunTotals {
    const char* name;
  };
  return starvationOf(*source.needReport()).and_then([&](const Starvation& starvation) {
    const auto time = [clock = starvation.clock](std::int64_t RunTotals::*cycles) {
      return [clock, cycles](const NamedRun& run) { return Ticks{run.*cycles, clock}; };
    };
    std::vector<NamedRun> runs{{starvation.light, "As traced"}};
    if (!source.capture->trace) {
      runs = {{starvation.light, "Light (least work a draw)"}, {starvation.heavy, "Heavy (most work a draw)"}};
    }
    return ofRolls(
        tableOf<NamedRun>(
            std::move(runs),
            {{{"run", "Run"}, &NamedRun::name},
             {{"total_ns", "Total", Unit::kDuration}, time(&RunTotals::total_cycles)},
             {{"stalls", "Stalls", Unit::kCount, terms::kStall, Basis::kModelled}, &NamedRun::stalls},
             {{"stall_ns", "Stalled", Unit::kDuration, "", Basis::kModelled}, time(&RunTotals::stall_cycles)},
             {{"lost_ns", "Lost", Unit::kDuration, terms::kTimeLost, Basis::kModelled},
              time(&RunTotals::lost_cycles)}}),
        *source.report);
  });
}

Result<Table> whatIfTable(const TableSource& source) {
  struct Saving {
    const char* change;
    std::uint64_t rolls;
    Ticks light;
    Ticks heavy;
  };
  const Report& report = *source.needReport();
  return starvationOf(report).and_then([&](const Starvation& now) {
    std::vector<Saving> savings;
    for (const auto& [name, what_if] : report.whatIfs()) {
      savings.push_back({name,
                         what_if->rolls,
                         {now.light.total_cycles - what_if->light.total_cycles, now.clock},
                         {now.heavy.total_cycles - what_if->heavy.total_cycles, now.clock}});
    }
    return ofRolls(
        tableOf<Saving>(
            std::move(savings),
            {{{"change", "Change"}, &Saving::change},
             {{"rolls", "Rolls left", Unit::kCount, "", Basis::kModelled}, &Saving::rolls},
             {{"", "Time saved", Unit::kText, "", Basis::kModelled},
              [](const Saving& saved) { return formatRange(saved.light.clock, saved.light.count, saved.heavy.count); }},
             {{"saved_light_ns", "", Unit::kDuration}, &Saving::light},
             {{"saved_heavy_ns", "", Unit::kDuration}, &Saving::heavy}}),
        report);
  });
}

}  // namespace rollscope
