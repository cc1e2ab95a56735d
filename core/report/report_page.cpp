#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/draw_state.h"
#include "core/analysis/verdict_words.h"
#include "core/report/page.h"

namespace rollscope {
namespace {

std::string lostTime(const Report& report, double cycles) {
  return report.starvation ? formatNs(report.starvation->clock.toNs(std::llround(cycles))) : "unknown";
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
    const double per_roll =
        static_cast<double>(report.counts.draws.value_or(0)) / static_cast<double>(*report.counts.rolls);
    section.rows.push_back({"Draws per context", fmt::format("{:.2f}", per_roll)});
  }
  return section;
}

Section runsSection(const Report& report) {
  const Starvation& starvation = *report.starvation;
  const bool traced = report.contexts->basis == Basis::kMeasured;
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
  Section section{"Causes by state", "loss modelled, light run"};
  section.columns = {"State", "Lost", "Rolls", "Redundant", "Wholly redundant", "Sole cause"};
  for (const Cause& cause : std::span(report.causes).first(std::min(report.causes.size(), kPageRows))) {
    section.rows.push_back({std::string(apiStates()[cause.state].name), lostTime(report, cause.lost_cycles),
                            formatCount(cause.rolls), formatCount(cause.redundant), formatCount(cause.wholly_redundant),
                            formatCount(cause.sole_cause)});
  }
  return section;
}

Section groupsSection(const Report& report, const std::vector<GroupCause>& groups, const char* heading,
                      const char* noun) {
  Section section{heading, "loss modelled, light run"};
  section.columns = {noun, "Lost", "Draws", "Rolls", "Redundant", "Mostly"};
  section.last_column_is_text = true;
  for (const GroupCause& group : std::span(groups).first(std::min(groups.size(), kPageRows))) {
    if (group.rolls > 0) {
      section.rows.push_back({group.name, lostTime(report, group.lost_cycles), formatCount(group.draws),
                              formatCount(group.rolls), formatCount(group.redundant), describeStates(group.states, 2)});
    }
  }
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

void addFactRows(const Fact& fact, Section& section) {
  const auto* const list = std::get_if<Fact::List>(&fact.value);
  if (list == nullptr || list->empty()) {
    section.rows.push_back({fact.label, factText(fact)});
    return;
  }
  for (std::size_t i = 0; i < std::min(list->size(), kPageRows); ++i) {
    section.rows.push_back({i == 0 ? fact.label : "", factText((*list)[i])});
  }
  if (list->size() > kPageRows) {
    section.rows.push_back({"", fmt::format("and {} more", formatCount(list->size() - kPageRows))});
  }
}

Section factSection(const Fact& fact) {
  Section section{.heading = fact.label, .last_column_is_text = true};
  if (const auto* const group = std::get_if<Fact::Group>(&fact.value)) {
    for (const Fact& part : *group) {
      if (!part.label.empty()) {
        addFactRows(part, section);
      }
    }
  } else {
    addFactRows({"", "", fact.value}, section);
  }
  return section;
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
      tables.push_back(factSection(fact));
    }
  }
  std::copy_if(tables.begin(), tables.end(), std::back_inserter(page.sections),
               [](const Section& section) { return !section.rows.empty(); });
  return page;
}

}  // namespace rollscope
