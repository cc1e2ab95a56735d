// What a report says to people, before it is laid out as text or HTML. All strings are plain text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/compare/diff.h"
#include "core/model/report.h"
#include "core/output/overview.h"

namespace rollscope {

enum class Tone : std::uint8_t { kPlain, kGood, kWarning, kBad };

struct Section {
  std::string heading;
  std::string aside;  // beside the heading: the basis, a finding's id
  Tone tone = Tone::kPlain;
  std::vector<std::string> paragraphs;
  std::optional<Table> table;  // it stands before the paragraphs
  std::vector<BarPart> bar;
  std::vector<std::string> listing;  // lines of fixed width, after the first paragraph
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Section> sections;
};

// The frame by pass, the leading findings and the verdict, then the rest. The page refers to `report`.
Page reportPage(const Capture& capture, const Report& report);
Page diffPage(const Capture& before, const Capture& after, const Diff& diff);

// Under its title, with its first rows and a note on the rest. The JSON and `export --table` have them all.
inline constexpr std::size_t kPageRows = 10;
Section tableSection(const Table& table, std::size_t max_rows = kPageRows);
Section findingSection(const Finding& finding);
// What opens a report that has neither a warning nor a word to say on rolls: what was checked, and where the time goes.
std::optional<Section> workSection(const Report& report);
// As a compiler quotes them.
std::vector<std::string> quoteSites(const std::vector<SourceSite>& sites);

// The header, unless the table needs none, and each row: of the columns that are for people.
struct TableText {
  std::vector<bool> is_text;  // else the column holds figures, and is set to the right
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};
TableText tableText(const Table& table);
// "navi21 (gfx10.3), pm4".
std::string describeSource(const Capture& capture);

}  // namespace rollscope
