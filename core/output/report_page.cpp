#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/instructions/timing_tables.h"
#include "core/analysis/table_query.h"
#include "core/analysis/tables.h"
#include "core/hardware/api_calls.h"
#include "core/output/page.h"

namespace rollscope {
namespace {

void addVerdict(const Report& report, Page& page) {
  if (!report.starvation && report.counts.draws > 0U) {
    page.sections.push_back({.heading = "No verdict on context rolls", .paragraphs = {report.no_verdict_reason}});
  } else if (report.starvation && report.starvation->verdict == Verdict::kOk) {
    page.sections.push_back(
        {report.starvation->headline, "ok, modelled", Tone::kGood, {report.starvation->explanation}});
  }
}

void addOverview(const Report& report, Page& page) {
  if (PassBar bar = passBar(report); !bar.parts.empty()) {
    page.sections.push_back({.heading = bar.title, .aside = bar.basis, .bar = std::move(bar.parts)});
  }
  if (std::optional<Section> summary = workSection(report)) {
    page.sections.push_back(std::move(*summary));
  }
  const std::vector<const Finding*> findings = findingsByWorth(report);
  const std::size_t leading = std::min(findings.size(), kLeadingFindings);
  for (std::size_t index = 0; index < leading; ++index) {
    Section& section = page.sections.emplace_back(findingSection(*findings[index]));
    section.heading.insert(0, leading > 1 ? fmt::format("{}. ", index + 1) : "");
  }
  addVerdict(report, page);
  for (std::size_t index = leading; index < findings.size(); ++index) {
    page.sections.push_back(findingSection(*findings[index]));
  }
  for (const RuleStatus& status : report.rules) {
    if (status.coverage == Coverage::kPartly) {
      page.sections.push_back({"Only partly checked: " + std::string(status.rule->title),
                               std::string(status.rule->id),
                               Tone::kWarning,
                               {upperCase(status.reason.substr(0, 1)) + status.reason.substr(1) + '.'}});
    }
  }
}

void addInstructionTiming(const Report& report, Page& page) {
  constexpr std::size_t kMostKernels = 5;
  const auto& timing = report.instruction_timing;
  if (!timing) {
    return;
  }
  if (timing->kernels.empty()) {
    page.sections.push_back({.heading = "No instruction timing",
                             .tone = timing->warnings.empty() ? Tone::kPlain : Tone::kWarning,
                             .paragraphs = {isa::asSentence(timing->absence)}});
    return;
  }
  for (std::size_t index = 0; index < std::min(timing->kernels.size(), kMostKernels); ++index) {
    const isa::KernelTiming& kernel = timing->kernels[index];
    page.sections.push_back({"What bounds " + kernel.name,
                             "measured",
                             Tone::kPlain,
                             {kernel.bound.sentence, "Traced: " + isa::describeKernel(kernel) + '.'}});
  }
  const isa::HottestLines hottest = isa::hottestLines(timing, kPageRows, true);
  std::vector<std::string>& below = page.sections.emplace_back(tableSection(hottest.table)).paragraphs;
  std::transform(timing->warnings.begin(), timing->warnings.end(), std::back_inserter(below), isa::asSentence);
  if (!hottest.remark.empty()) {
    below.push_back(hottest.remark);
  }
}

Table filtered(const Table& table, std::string_view filter) {
  return queryTable(table, {*TableFilter::parse(filter, table.columns)}).flattened();
}

Table withRolls(const Table& table) { return filtered(table, "rolls > 0"); }

// A state that is only ever rewritten beside one that changes costs nothing.
Table onlyBlamed(const Table& table) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const auto count = [&](const char* key) { return table.cell(row, *table.columnOf(key)).number(); };
    if (count("rolls") > count("redundant") || count("wholly_redundant") > 0) {
      rows.push_back(row);
    }
  }
  return subset(table, std::move(rows));
}

void addTables(const Capture& capture, const Report& report, Page& page) {
  // The page is laid out while both still live.
  const TableSource source{{std::shared_ptr<void>(), &capture}, {std::shared_ptr<void>(), &report}};
  const auto add = [&](const Result<Table>& table, const std::string& aside = {}) {
    if (table && table->rows > 0) {
      Section& section = page.sections.emplace_back(tableSection(*table, table->is_pairs ? table->rows : kPageRows));
      section.aside = aside.empty() ? section.aside : aside;
    }
  };
  const std::string model = capture.trace ? "modelled from measured times" : "modelled";
  const std::string loss = "loss " + model + (capture.trace ? "" : ", light run");
  add(makeTable("counts", source));
  add(makeTable("stalls", source),
      fmt::format("{}, {} usable banks", model, report.contexts ? report.contexts->usable : 0));
  // Each pass of a frame begins with a roll of its own kind, and those are not worth a line each.
  const std::string common = fmt::format("rolls >= {}", report.counts.rolls.value_or(0) / 100);
  add(makeTable("habits", source).map([&](const Table& table) { return filtered(table, common); }), loss);
  add(makeTable("causes", source).map(onlyBlamed), loss);
  add(makeTable("labels", source).map(withRolls), loss);
  add(makeTable("pipelines", source).map(withRolls), loss);
  add(makeTable("registers", source));
  add(makeTable("what-if", source));
  for (const auto& [name, what_if] : report.whatIfs()) {
    for (const std::string& advice : what_if->advice) {
      page.sections.back().paragraphs.push_back(fmt::format("{}: {}.", name, advice));
    }
  }
  for (const Table& table : factTables(report.sections)) {
    add(table);
  }
}

}  // namespace

Section findingSection(const Finding& finding) {
  constexpr Tone kTones[] = {Tone::kBad, Tone::kWarning, Tone::kPlain};
  Section section{
      finding.title,
      fmt::format("{}: {}, {}", severityName(finding.rule->severity), finding.rule->id, basisName(finding.basis)),
      kTones[static_cast<std::size_t>(finding.rule->severity)]};
  // A message that opens with its title need not say it twice.
  const std::size_t sentence_end = finding.message.find(". ");
  const bool repeats_title = finding.message.starts_with(finding.title + ":") && sentence_end != std::string::npos;
  if (repeats_title) {
    section.heading = finding.message.substr(0, sentence_end);
  }
  section.paragraphs = {finding.message.substr(repeats_title ? sentence_end + 2 : 0)};
  // Nor the title's first clause.
  if (const std::string clause = finding.title.substr(0, finding.title.find(';')) + ": ";
      section.paragraphs[0].starts_with(clause)) {
    const std::string rest = section.paragraphs[0].substr(clause.size());
    section.paragraphs[0] = upperCase(rest.substr(0, 1)) + rest.substr(std::min<std::size_t>(rest.size(), 1));
  }
  section.listing = quoteSites(finding.sites);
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
  for (const std::string& part : {capture.info.driver, describeApi(capture.info), capture.info.program, capture.format,
                                  kind, std::string(capture.complete() ? "" : "incomplete")}) {
    text += (text.empty() || part.empty() ? "" : ", ") + part;
  }
  return text;
}

Page reportPage(const Capture& capture, const Report& report) {
  Page page{capture.file + (report.scope.empty() ? "" : ": " + report.scope), describeSource(capture)};
  addOverview(report, page);
  addInstructionTiming(report, page);
  addTables(capture, report, page);
  return page;
}

}  // namespace rollscope
