#include "core/output/json_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;
constexpr std::size_t kListedHabits = 10;

template <typename T, typename Convert>
Json orNull(const std::optional<T>& value, Convert convert) {
  return value ? Json(convert(*value)) : Json();
}

template <typename T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json orNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <typename Items, typename Convert>
Json arrayOf(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

Json tableJson(const Table& shared) {
  const Table table = shared;  // NOLINT(performance-unnecessary-copy-initialization): reading changes its caches
  Json rows = Json::array();
  for (std::size_t row = 0; row < table.rows; ++row) {
    Json& object = rows.emplace_back(Json::object());
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const Column& column = table.columns[index];
      const Cell cell = table.cell(row, index);
      const auto number = cell.number();
      if (column.key.empty()) {
        continue;
      }
      object[column.key] = !number                      ? (cell.hasValue() ? Json(cell.text()) : Json())
                           : column.unit == Unit::kFlag ? Json(*number != 0)
                           : isWholeUnit(column.unit)   ? Json(nearestWhole(*number))
                                                        : Json(*number);
    }
  }
  return rows;
}

Json factJson(const Fact& fact);

void addFacts(const Fact::Group& facts, Json& object) {
  for (const Fact& fact : facts) {
    if (!fact.key.empty()) {
      object[fact.key] = factJson(fact);
    }
  }
}

Json factJson(const Fact& fact) {
  return std::visit(
      []<typename T>(const T& value) {
        Json json;
        if constexpr (std::is_same_v<T, Fact::Group>) {
          json = Json::object();
          addFacts(value, json);
        } else if constexpr (std::is_same_v<T, Fact::List>) {
          json = arrayOf(value, factJson);
        } else if constexpr (std::is_same_v<T, Table>) {
          json = tableJson(value);
        } else if constexpr (!std::is_same_v<T, Fact::Unknown>) {
          json = value;
        }
        return json;
      },
      fact.value);
}

Json countsJson(const Counts& counts) {
  Json json;
  Counts::forEach([&](const char* key, auto, Count Counts::*count) { json[key] = orNull(counts.*count); });
  return json;
}

Json runJson(const RunTotals& run) {
  return {{"total_cycles", run.total_cycles},
          {"stalls", run.stalls},
          {"stall_cycles", run.stall_cycles},
          {"lost_cycles", run.lost_cycles}};
}

Json starvationJson(const Starvation& starvation, const Report& report) {
  const FrameSummary& worst = report.frames[starvation.worst_frame];
  return {{"basis", basisName(Basis::kModelled)},
          {"verdict", verdictName(starvation.verdict)},
          {"light", runJson(starvation.light)},
          {"heavy", runJson(starvation.heavy)},
          {"clock_hz", starvation.clock.hz},
          {"counted_draws", starvation.counted_draws},
          {"frames_with_verdict", starvation.frames_with_verdict},
          {"worst_frame",
           {{"frame", worst.frame},
            {"draws", worst.draws},
            {"rolls", worst.rolls},
            {"light", runJson(worst.light)},
            {"heavy", runJson(worst.heavy)}}},
          {"headline", starvation.headline},
          {"explanation", starvation.explanation}};
}

// Without a verdict, the loss is unknown.
Json lostJson(const Report& report, double cycles) { return report.starvation ? Json(std::llround(cycles)) : Json(); }

Json causeJson(const Report& report, const Cause& cause) {
  const ApiState& state = apiStates()[cause.state];
  return {{"state", state.name},
          {"group", state.group},
          {"registers", cause.registers},
          {"rolls", cause.rolls},
          {"redundant", cause.redundant},
          {"wholly_redundant", cause.wholly_redundant},
          {"sole_cause", cause.sole_cause},
          {"lost_cycles", lostJson(report, cause.lost_cycles)},
          {"call", orNull(cause.call.value_or(""))},
          {"api_call", orNull(cause.api_call)}};
}

Json statesJson(StateMask mask) {
  Json states = Json::array();
  forEachState(mask, [&](StateId state) { states.push_back(apiStates()[state].name); });
  return states;
}

Json habitJson(const Report& report, const Habit& habit) {
  return {{"cause", habit.words},
          {"states", statesJson(habit.states)},
          {"redundant", habit.redundant},
          {"pipelines", habit.pipelines},
          {"calls", habit.calls},
          {"rolls", habit.rolls},
          {"lost_cycles", lostJson(report, habit.lost_cycles)},
          {"event", habit.first_event},
          {"api_calls", habit.api_calls},
          {"label", orNull(habit.label)}};
}

Json groupJson(const Report& report, const GroupCause& group) {
  return {{"name", group.name},
          {"draws", group.draws},
          {"rolls", group.rolls},
          {"redundant", group.redundant},
          {"lost_cycles", lostJson(report, group.lost_cycles)},
          {"states", statesJson(group.states)}};
}

Json whatIfJson(const WhatIf& what_if) {
  return {{"rolls", what_if.rolls},
          {"basis", basisName(Basis::kModelled)},
          {"light", runJson(what_if.light)},
          {"heavy", runJson(what_if.heavy)},
          {"advice", what_if.advice}};
}

Json siteJson(const SourceSite& site) {
  return {{"file", orNull(site.file)},
          {"line", site.line != 0 ? Json(site.line) : Json()},
          {"variable", orNull(site.variable)},
          {"access", site.access},
          {"workgroup", orNull(site.workgroup)},
          {"invocation", orNull(site.invocation)},
          {"text", orNull(site.text)},
          {"instruction", site.instruction},
          {"word", site.word},
          {"incident", site.incident}};
}

Json findingJson(const Finding& finding) {
  Json json = {{"id", finding.rule->id},
               {"severity", severityName(finding.rule->severity)},
               {"basis", basisName(finding.basis)},
               {"title", finding.title},
               {"message", finding.message},
               {"remedy", finding.remedy},
               {"events", finding.events},
               {"subject", orNull(finding.subject())},
               {"cost_ns", orNull(finding.cost_ns)}};
  addFacts(finding.details, json);
  if (!finding.sites.empty()) {
    json["sites"] = arrayOf(finding.sites, siteJson);
  }
  return json;
}

Json sourceJson(const Capture& capture) {
  return {{"file", capture.file},
          {"format", capture.format},
          {"gpu", orNull(capture.trace            ? capture.info.gpu
                         : capture.gpu != nullptr ? capture.gpu->name
                                                  : std::string_view(capture.info.device))},
          {"complete", capture.complete()},
          {"gpu_assumed", capture.info.gpu_assumed},
          {"device", orNull(capture.info.device)},
          {"driver", orNull(capture.info.driver)},
          {"program", orNull(capture.info.program)},
          {"notes", arrayOf(capture.notes, [](const rscap::Note& note) { return note.text; })},
          {"api", orNull(apiName(capture.info.api))},
          {"translator", orNull(capture.info.translator)}};
}

Json changesJson(const std::vector<CostChange>& changes, const char* name_key) {
  const auto cost = [](const RollCost& side) {
    return Json{{"rolls", side.rolls}, {"redundant", side.redundant}, {"lost_ns", side.lost_ns}};
  };
  return arrayOf(changes, [&](const CostChange& change) {
    const Json delta = {{"rolls", orNull(deltaOf(change.before.rolls, change.after.rolls))},
                        {"redundant", orNull(deltaOf(change.before.redundant, change.after.redundant))},
                        {"lost_ns", change.after.lost_ns - change.before.lost_ns}};
    return Json{
        {name_key, change.name}, {"before", cost(change.before)}, {"after", cost(change.after)}, {"delta", delta}};
  });
}

Json perFrameJson(const Diff& diff) {
  Json json;
  Counts::forEach([&](const char* key, auto, Count Counts::*count) {
    const auto before = Diff::perFrame(diff.before, diff.before.*count);
    const auto after = Diff::perFrame(diff.after, diff.after.*count);
    json["before"][key] = orNull(before);
    json["after"][key] = orNull(after);
    json["delta"][key] = before && after ? Json(*after - *before) : Json();
  });
  return json;
}

Json shiftJson(const Shift& shift) {
  const auto side = [](const Spread& spread) {
    return Json{{"frames", spread.frames}, {"typical", spread.typical}, {"low", spread.low}, {"high", spread.high}};
  };
  return {{"before", side(shift.before)},
          {"after", side(shift.after)},
          {"direction", shift.direction},
          {"confidence", confidenceName(shift.confidence)}};
}

Json timeJson(const TimeChange& time) {
  const auto group = [](const GroupTimeChange& change) {
    return Json{{"name", change.name},
                {"before_ns", orNull(change.before_ns, nearestWhole)},
                {"after_ns", orNull(change.after_ns, nearestWhole)}};
  };
  return {{"basis", basisName(time.basis)},
          {"before_ns", time.before_ns},
          {"after_ns", time.after_ns},
          {"distorted", time.distorted},
          {"spread", shiftJson(time.shift)},
          {"kernels", arrayOf(time.kernels, group)},
          {"labels", arrayOf(time.labels, group)},
          {"pipelines", arrayOf(time.pipelines, group)}};
}

// JSON allows U+0080 to U+009F as they are, but a terminal would obey them.
std::string jsonLine(const Json& json) {
  std::string line;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (const auto byte = static_cast<std::uint8_t>(c); byte < 0xA0 && line.ends_with('\xC2')) {
      line.pop_back();
      line += fmt::format("\\u{:04x}", byte);
    } else {
      line += c;
    }
  }
  return line + '\n';
}

}  // namespace

std::string jsonString(std::string_view text) {
  std::string line = jsonLine(text);
  line.pop_back();
  return line;
}

std::string reportJson(const Capture& capture, const Report& report) {
  const auto if_rolls_known = [&](const Json& value) { return report.counts.rolls ? value : Json(); };
  const auto cause_json = [&](const Cause& cause) { return causeJson(report, cause); };
  const auto group_json = [&](const GroupCause& group) { return groupJson(report, group); };
  const auto register_json = [](const RegisterCount& count) {
    return Json{{"register", count.name}, {"count", count.rolls}};
  };
  Json json = {
      {"schema", kSchema},
      {"source", sourceJson(capture)},
      {"counts", countsJson(report.counts)},
      {"contexts",
       orNull(
           report.contexts,
           [](const Contexts& contexts) {
             return Json{{"basis", basisName(contexts.basis)}, {"usable", contexts.usable}, {"draws", contexts.draws}};
           })},
      {"starvation",
       orNull(report.starvation, [&](const Starvation& starvation) { return starvationJson(starvation, report); })},
      {"no_verdict_reason", orNull(report.no_verdict_reason)},
      {"causes", if_rolls_known(arrayOf(report.causes, cause_json))},
      {"causes_by_label", if_rolls_known(arrayOf(report.labels, group_json))},
      {"causes_by_pipeline", if_rolls_known(arrayOf(report.pipelines, group_json))},
      {"top_changed_registers", if_rolls_known(arrayOf(report.top_changed_registers, register_json))},
      {"top_written_registers", if_rolls_known(arrayOf(report.top_written_registers, register_json))},
      {"what_if", orNull(report.drop_redundant,
                         [&](const WhatIf& dropped) {
                           return Json{{"drop_redundant", whatIfJson(dropped)},
                                       {"sort_by_state", orNull(report.sort_by_state, whatIfJson)}};
                         })},
      {"findings", arrayOf(report.findings, findingJson)}};
  addFacts(report.sections, json);
  const std::span habits = std::span(report.habits).first(std::min(report.habits.size(), kListedHabits));
  json["habits"] = if_rolls_known(arrayOf(habits, [&](const Habit& habit) { return habitJson(report, habit); }));
  json["scope"] = orNull(report.scope);
  json["rules"] = arrayOf(report.rules, [](const RuleStatus& status) {
    return Json{{"id", status.rule->id}, {"checked", coverageName(status.coverage)}, {"reason", orNull(status.reason)}};
  });
  return jsonLine(json);
}

std::string diffJson(const Diff& diff) {
  Json delta;
  Counts::forEach([&](const char* key, auto, Count Counts::*count) {
    delta[key] = orNull(deltaOf(diff.before.*count, diff.after.*count));
  });
  return jsonLine(
      {{"schema", kSchema},
       {"outcome", outcomeName(diff.outcome)},
       {"summary", diff.summary},
       {"complete", diff.complete},
       {"before", countsJson(diff.before)},
       {"after", countsJson(diff.after)},
       {"delta", delta},
       {"verdict",
        {{"before", orNull(diff.verdict_before, verdictName)}, {"after", orNull(diff.verdict_after, verdictName)}}},
       {"frame_time", orNull(diff.time, timeJson)},
       {"causes", changesJson(diff.causes, "state")},
       {"labels", changesJson(diff.labels, "name")},
       {"pipelines", changesJson(diff.pipelines, "name")},
       {"new_findings", arrayOf(diff.new_findings, findingJson)},
       {"fixed_findings", arrayOf(diff.fixed_findings, findingJson)},
       {"unchecked_findings", arrayOf(diff.unchecked_findings, findingJson)},
       {"per_frame", perFrameJson(diff)},
       {"rolls_spread", orNull(diff.rolls, shiftJson)},
       {"confidence", confidenceName(diff.confidence)},
       {"warnings", diff.warnings},
       {"incomparable", orNull(diff.incomparable)},
       {"unchecked", diff.unchecked},
       {"shaders", tableJson(shaderChangeTable(diff))},
       {"traced_kernels", tableJson(diff.traced_kernels)}});
}

}  // namespace rollscope
