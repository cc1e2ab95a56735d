#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/compare/diff.h"
#include "core/model/report.h"

// What a report says to people, before it is laid out as text or HTML. All strings are plain text.
namespace rollscope {

enum class Tone : std::uint8_t { kPlain, kGood, kWarning, kBad };

struct Section {
  std::string heading;
  std::string aside;  // beside the heading: the basis, a finding's id
  Tone tone = Tone::kPlain;
  std::vector<std::string> paragraphs;
  std::vector<std::string> columns;  // the table's header; empty for a list of names and values
  std::vector<std::vector<std::string>> rows;
  bool last_column_is_text = false;  // the first always is; the others are numbers
  bool all_text = false;
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Section> sections;
};

// Findings first, then counts and causes.
Page reportPage(const Capture& capture, const Report& report);
Page diffPage(const Capture& before, const Capture& after, const Diff& diff);

// Tables of causes show this many rows; the JSON has them all.
inline constexpr std::size_t kPageRows = 10;

// The totals, and the changes by state, label and pipeline.
std::array<Section, 4> diffTables(const Diff& diff, std::size_t max_rows);

Section findingSection(const Finding& finding);

// "navi21 (gfx10.3), pm4".
std::string describeSource(const Capture& capture);

}  // namespace rollscope
