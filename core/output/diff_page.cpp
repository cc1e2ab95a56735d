#include <fmt/format.h>

#include <algorithm>

#include "core/output/page.h"

namespace rollscope {
namespace {

std::string signedCount(std::optional<std::int64_t> delta) {
  if (!delta) {
    return "unknown";
  }
  return (*delta == 0 ? "" : (*delta > 0 ? "+" : "-")) + formatCount(std::abs(*delta));
}

std::string signedTime(std::int64_t ns) { return (ns > 0 ? "+" : "") + formatNs(ns); }

Section totalsSection(const Diff& diff) {
  Section section{.heading = "Totals", .columns = {"", "Before", "After", "Change"}};
  const auto text = [](Count count) { return count ? formatCount(*count) : "unknown"; };
  Counts::forEach([&](auto, const char* words, Count Counts::*count) {
    if (diff.before.*count || diff.after.*count) {
      section.rows.push_back({words, text(diff.before.*count), text(diff.after.*count),
                              signedCount(deltaOf(diff.before.*count, diff.after.*count))});
    }
  });
  if (diff.time) {
    section.rows.push_back({fmt::format("Mean frame ({})", basisName(diff.time->basis)), formatNs(diff.time->before_ns),
                            formatNs(diff.time->after_ns), signedTime(diff.time->after_ns - diff.time->before_ns)});
  }
  if (diff.verdict_before || diff.verdict_after) {
    const auto name = [](std::optional<Verdict> verdict) {
      return std::string(verdict ? verdictName(*verdict) : "unknown");
    };
    section.rows.push_back({"Verdict (modelled)", name(diff.verdict_before), name(diff.verdict_after), ""});
  }
  return section;
}

Section changesSection(const std::vector<CostChange>& changes, const char* heading, const char* noun,
                       std::size_t max_rows) {
  Section section{heading, "loss modelled, light run"};
  section.columns = {noun, "Rolls before", "After", "Redundant", "Lost"};
  for (const CostChange& change : std::span(changes).first(std::min(changes.size(), max_rows))) {
    section.rows.push_back({change.name, formatCount(change.before.rolls), formatCount(change.after.rolls),
                            signedCount(deltaOf(change.before.redundant, change.after.redundant)),
                            signedTime(change.after.lost_ns - change.before.lost_ns)});
  }
  return section;
}

}  // namespace

std::array<Section, 4> diffTables(const Diff& diff, std::size_t max_rows) {
  return {totalsSection(diff), changesSection(diff.causes, "Changes by state", "State", max_rows),
          changesSection(diff.labels, "Changes by label", "Label", max_rows),
          changesSection(diff.pipelines, "Changes by pipeline", "Pipeline", max_rows)};
}

Page diffPage(const Capture& before, const Capture& after, const Diff& diff) {
  constexpr Tone kTones[] = {Tone::kPlain, Tone::kPlain, Tone::kGood, Tone::kBad};
  Page page{fmt::format("{} -> {}", before.file, after.file),
            fmt::format("{} -> {}", describeSource(before), describeSource(after))};
  page.sections.push_back({.heading = diff.summary, .tone = kTones[static_cast<std::size_t>(diff.outcome)]});
  for (const Finding& finding : diff.new_findings) {
    Section& section = page.sections.emplace_back(findingSection(finding));
    section.heading.insert(0, "New: ");
  }
  for (const Finding& finding : diff.fixed_findings) {
    page.sections.push_back({"Gone: " + finding.title, finding.id, Tone::kGood});
  }
  for (Section& table : diffTables(diff, kPageRows)) {
    if (!table.rows.empty()) {
      page.sections.push_back(std::move(table));
    }
  }
  return page;
}

}  // namespace rollscope
