#include "core/output/text_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/safe_text.h"
#include "core/base/units.h"

namespace rollscope {
namespace {

std::size_t widthOf(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

std::string styled(std::string_view text, std::string_view style, bool colour) {
  return colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, oneLine(text)) : oneLine(text);
}

std::string barLines(const std::vector<BarPart>& bar) {
  constexpr int kCells = 20;
  std::string out;
  for (const BarPart& part : bar) {
    const auto filled = static_cast<int>(std::lround(part.share * kCells));
    out += fmt::format("  {:█<{}}{:·<{}} {:>10} {:>12}  {}\n", "", filled, "", kCells - filled,
                       formatShare(part.share, 1), part.value, oneLine(part.name));
  }
  return out;
}

}  // namespace

std::string tableLines(const Table& table, bool colour) {
  auto [is_text, header, rows] = tableText(table);
  if (!header.empty()) {
    rows.insert(rows.begin(), header);
  }
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = oneLine(row[column]);
      widths[column] = std::max(widths[column], widthOf(row[column]));
    }
  }
  std::string out;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - widthOf(row[column]), ' ');
      line += widths[column] == 0 ? "" : "  " + (is_text[column] ? row[column] + padding : padding + row[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out += styled(line, "2", colour && out.empty() && !header.empty()) + '\n';
  }
  return out;
}

// Paragraphs are not wrapped, so that grep finds a whole sentence.
std::string pageText(const Page& page, bool colour) {
  constexpr std::string_view kToneStyles[] = {"1", "1;32", "1;33", "1;31"};
  std::string out = fmt::format("{}\n{}\n", styled(page.title, "1", colour), styled(page.subtitle, "2", colour));
  for (const Section& section : page.sections) {
    out += '\n' + styled(section.heading, kToneStyles[static_cast<std::size_t>(section.tone)], colour);
    out += section.aside.empty() ? "\n" : fmt::format("  {}\n", styled("[" + section.aside + "]", "2", colour));
    out += barLines(section.bar);
    out += section.table ? tableLines(*section.table, colour) : "";
    for (const std::string& paragraph : section.paragraphs) {
      out += fmt::format("  {}\n", oneLine(paragraph));
      for (std::size_t line = 0; &paragraph == section.paragraphs.data() && line < section.listing.size(); ++line) {
        out += fmt::format("    {}\n", oneLine(section.listing[line]));
      }
    }
  }
  return out;
}

}  // namespace rollscope
