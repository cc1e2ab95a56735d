#include <fmt/format.h>

#include <algorithm>

#include "core/output/page.h"

namespace rollscope {
Page diffPage(const Capture& before, const Capture& after, const Diff& diff) {
  constexpr Tone kTones[] = {Tone::kPlain, Tone::kPlain, Tone::kGood, Tone::kBad};
  Page page{fmt::format("{} -> {}", before.file, after.file),
            fmt::format("{} -> {}", describeSource(before), describeSource(after))};
  page.sections.push_back(
      {.heading = diff.summary,
       .tone = diff.incomparable.empty() ? kTones[static_cast<std::size_t>(diff.outcome)] : Tone::kWarning,
       .paragraphs = diff.warnings});
  for (const Finding& finding : diff.new_findings) {
    Section& section = page.sections.emplace_back(findingSection(finding));
    section.heading.insert(0, "New: ");
  }
  const auto titled = [](const Finding& finding) {
    return finding.title + (finding.subjects.empty() ? "" : " (" + finding.subject() + ")");
  };
  for (const Finding& finding : diff.fixed_findings) {
    page.sections.push_back({"Gone: " + titled(finding), std::string(finding.rule->id), Tone::kGood});
  }
  for (const Finding& finding : diff.unchecked_findings) {
    page.sections.push_back({"Not checked again: " + titled(finding), std::string(finding.rule->id), Tone::kWarning});
  }
  for (const Table& table : diffTables(diff)) {
    // Of captures that cannot be compared, only the totals say anything.
    if (table.rows > 0 && (diff.incomparable.empty() || !page.sections.back().table)) {
      page.sections.push_back(tableSection(table, kPageRows + 1));
    }
  }
  return page;
}

}  // namespace rollscope
