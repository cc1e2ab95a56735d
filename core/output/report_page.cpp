#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "capture_format/support/text.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/verdict_words.h"
#include "core/output/page.h"

namespace rollscope {
namespace {

std::string lostTime(const Report& report, double cycles) {
  return report.starvation ? formatNs(report.starvation->clock.toNs(std::llround(cycles))) : "unknown";
}

bool isTraced(const Report& report) { return report.contexts && report.contexts->basis == Basis::kMeasured; }

std::string lossBasis(const Report& report) {
  return isTraced(report) ? "loss modelled from measured times" : "loss modelled, light run";
}

void noteRowsLeftOut(std::size_t entries, Section& section) {
  if (entries > section.rows.size()) {
    section.paragraphs = {fmt::format("And {} more.", formatCount(entries - section.rows.size()))};
  }
}

void addFindings(const Report& report, Page& page) {
  for (const Finding& finding : report.findings) {
    page.sections.push_back(findingSection(finding));
  }
  if (!report.starvation) {
    page.sections.push_back({.heading = "No verdict on context rolls", .paragraphs = {report.no_verdict_reason}});
  } else if (report.starvation->verdict == Verdict::kOk) {
    page.sections.push_back(
        {report.starvation->headline, "ok, modelled", Tone::kGood, {report.starvation->explanation}});
  }
}

Section countsSection(const Capture& capture, const Report& report) {
  Section section{"Counts", std::string(basisName(capture.trace ? Basis::kMeasured : Basis::kExact))};
  Counts::forEach([&](auto, const char* words, Count Counts::*member) {
    const Count count = report.counts.*member;
    section.rows.push_back({words, count ? formatCount(*count) : "unknown"});
  });
  if (report.counts.rolls > 0U) {
    const double per_context =
        static_cast<double>(report.counts.draws.value_or(0)) / static_cast<double>(*report.counts.rolls + 1);
    section.rows.push_back({"Draws per context", fmt::format("{:.2f}", per_context)});
  }
  return section;
}

Section runsSection(const Report& report) {
  const Starvation& starvation = *report.starvation;
  const bool traced = isTraced(report);
  Section section{"Stalls", fmt::format("modelled{}, {} usable banks", traced ? " from measured times" : "",
                                        report.contexts->usable)};
  section.columns = {"Run", "Total", "Stalls", "Stalled", "Lost"};
  const auto add = [&](const char* name, const RunTotals& run) {
    const auto time = [&](std::int64_t cycles) { return formatNs(starvation.clock.toNs(cycles)); };
    section.rows.push_back(
        {name, time(run.total_cycles), formatCount(run.stalls), time(run.stall_cycles), time(run.lost_cycles)});
  };
  if (traced) {
    add("As traced", starvation.light);
  } else {
    add("Light (least work a draw)", starvation.light);
    add("Heavy (most work a draw)", starvation.heavy);
  }
  return section;
}

Section causesSection(const Report& report) {
  Section section{"Causes by state", lossBasis(report)};
  section.columns = {"State", "Lost", "Rolls", "Redundant", "Wholly redundant", "Sole cause"};
  for (const Cause& cause : std::span(report.causes).first(std::min(report.causes.size(), kPageRows))) {
    section.rows.push_back({std::string(apiStates()[cause.state].name), lostTime(report, cause.lost_cycles),
                            formatCount(cause.rolls), formatCount(cause.redundant), formatCount(cause.wholly_redundant),
                            formatCount(cause.sole_cause)});
  }
  noteRowsLeftOut(report.causes.size(), section);
  return section;
}

Section groupsSection(const Report& report, const std::vector<GroupCause>& groups, const char* heading,
                      const char* noun) {
  Section section{heading, lossBasis(report)};
  section.columns = {noun, "Lost", "Draws", "Rolls", "Redundant", "Mostly"};
  section.last_column_is_text = true;
  for (const GroupCause& group : std::span(groups).first(std::min(groups.size(), kPageRows))) {
    if (group.rolls > 0) {
      section.rows.push_back({group.name, lostTime(report, group.lost_cycles), formatCount(group.draws),
                              formatCount(group.rolls), formatCount(group.redundant), describeStates(group.states, 2)});
    }
  }
  noteRowsLeftOut(std::count_if(groups.begin(), groups.end(), [](const GroupCause& group) { return group.rolls > 0; }),
                  section);
  return section;
}

Section registersSection(const Report& report) {
  Section section{"Registers changed most often"};
  section.columns = {"Register", "Rolls"};
  for (const RegisterCount& count : report.top_changed_registers) {
    section.rows.push_back({count.name, formatCount(count.rolls)});
  }
  return section;
}

Section whatIfSection(const Report& report) {
  Section section{"What if", "modelled"};
  section.columns = {"Change", "Rolls left", "Time saved"};
  const auto add = [&](const char* name, const std::optional<WhatIf>& what_if) {
    if (!what_if || !report.starvation || report.counts.rolls == 0U) {
      return;
    }
    const Starvation& now = *report.starvation;
    section.rows.push_back({name, formatCount(what_if->rolls),
                            formatRange(now.clock, now.light.total_cycles - what_if->light.total_cycles,
                                        now.heavy.total_cycles - what_if->heavy.total_cycles)});
    for (const std::string& advice : what_if->advice) {
      section.paragraphs.push_back(fmt::format("{}: {}.", name, advice));
    }
  };
  add("Drop redundant writes", report.drop_redundant);
  add("Sort draws by state", report.sort_by_state);
  return section;
}

// A group comes out as "name value, name value".
std::string factText(const Fact& fact) {
  return std::visit(
      []<typename T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, Fact::Unknown>) {
          return "unknown";
        } else if constexpr (std::is_same_v<T, bool>) {
          return value ? "yes" : "no";
        } else if constexpr (std::is_same_v<T, std::int64_t>) {
          return value < 0 ? std::to_string(value) : formatCount(value);
        } else if constexpr (std::is_same_v<T, double>) {
          return fmt::format("{:.4g}", value);
        } else if constexpr (std::is_same_v<T, std::string>) {
          return value;
        } else {
          std::string text;
          for (const Fact& part : value) {
            if (std::is_same_v<T, Fact::List> || !part.label.empty()) {
              text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ", part.label, part.label.empty() ? "" : " ",
                                  factText(part));
            }
          }
          return text.empty() ? "none" : text;
        }
      },
      fact.value);
}

// A list of groups becomes a table, with a column for each label that its entries use.
Section listSection(const std::string& heading, const Fact::List& list) {
  Section section{.heading = heading, .all_text = true};
  for (const Fact& entry : std::span(list).first(std::min(list.size(), kPageRows))) {
    std::vector<std::string>& row = section.rows.emplace_back();
    for (const Fact& cell : std::get<Fact::Group>(entry.value)) {
      if (!cell.label.empty()) {
        const std::string title = upperCase(cell.label.substr(0, 1)) + cell.label.substr(1);
        const auto column = static_cast<std::size_t>(std::find(section.columns.begin(), section.columns.end(), title) -
                                                     section.columns.begin());
        section.columns.resize(std::max(section.columns.size(), column + 1), title);
        row.resize(section.columns.size());
        row[column] = factText(cell);
      }
    }
  }
  noteRowsLeftOut(list.size(), section);
  return section;
}

void addFactSections(const Fact& fact, std::vector<Section>& sections) {
  const auto* const group = std::get_if<Fact::Group>(&fact.value);
  const std::size_t own = sections.size();
  sections.push_back({.heading = fact.label, .all_text = true});
  for (const Fact& part : group != nullptr ? std::span(*group) : std::span(&fact, 1)) {
    const auto* const list = std::get_if<Fact::List>(&part.value);
    const auto is_group = [](const Fact& entry) { return std::holds_alternative<Fact::Group>(entry.value); };
    if (part.label.empty()) {
      continue;
    }
    if (list != nullptr && !list->empty() && std::all_of(list->begin(), list->end(), is_group)) {
      sections.push_back(listSection(part.label, *list));
    } else {
      sections[own].rows.push_back({part.label, factText(part)});
    }
  }
}

}  // namespace

Section findingSection(const Finding& finding) {
  constexpr Tone kTones[] = {Tone::kBad, Tone::kWarning, Tone::kPlain};
  Section section{finding.title,
                  fmt::format("{}: {}, {}", severityName(finding.severity), finding.id, basisName(finding.basis)),
                  kTones[static_cast<std::size_t>(finding.severity)]};
  // A message that opens with its title need not say it twice.
  const std::size_t sentence_end = finding.message.find(". ");
  const bool repeats_title = finding.message.starts_with(finding.title + ":") && sentence_end != std::string::npos;
  if (repeats_title) {
    section.heading = finding.message.substr(0, sentence_end);
  }
  section.paragraphs = {finding.message.substr(repeats_title ? sentence_end + 2 : 0)};
  if (!finding.remedy.empty()) {
    section.paragraphs.push_back("Remedy: " + finding.remedy);
  }
  return section;
}

std::string describeSource(const Capture& capture) {
  std::string text = capture.info.device;
  if (capture.gpu != nullptr && !capture.trace) {
    text = fmt::format("{}{} ({}{})", capture.info.virtual_device ? "virtual " : "", capture.gpu->name,
                       familyName(capture.gpu->family), capture.info.gpu_assumed ? ", assumed" : "");
  }
  const std::string kind = capture.info.typed ? "a modelled example" : "";
  for (const std::string& part : {capture.info.driver, capture.info.program, capture.format, kind,
                                  std::string(capture.complete() ? "" : "incomplete")}) {
    text += (text.empty() || part.empty() ? "" : ", ") + part;
  }
  return text;
}

Page reportPage(const Capture& capture, const Report& report) {
  Page page{capture.file, describeSource(capture)};
  addFindings(report, page);
  std::vector<Section> tables{countsSection(capture, report)};
  if (report.starvation) {
    tables.push_back(runsSection(report));
  }
  tables.insert(tables.end(), {causesSection(report), groupsSection(report, report.labels, "Causes by label", "Label"),
                               groupsSection(report, report.pipelines, "Causes by pipeline", "Pipeline"),
                               registersSection(report), whatIfSection(report)});
  for (const Fact& fact : report.sections) {
    if (!fact.label.empty()) {
      addFactSections(fact, tables);
    }
  }
  std::copy_if(tables.begin(), tables.end(), std::back_inserter(page.sections),
               [](const Section& section) { return !section.rows.empty(); });
  return page;
}

}  // namespace rollscope
