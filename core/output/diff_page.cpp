#include <fmt/format.h>

#include <algorithm>

#include "core/output/page.h"

namespace rollscope {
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
    page.sections.push_back({"Gone: " + finding.title, std::string(finding.rule->id), Tone::kGood});
  }
  for (const Finding& finding : diff.unchecked_findings) {
    page.sections.push_back({"Not checked again: " + finding.title, std::string(finding.rule->id), Tone::kWarning});
  }
  for (const Table& table : diffTables(diff)) {
    if (table.rows > 0) {
      page.sections.push_back(tableSection(table, kPageRows + 1));
    }
  }
  return page;
}

}  // namespace rollscope
