#include "core/output/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace rollscope {

Section tableSection(const Table& table, std::size_t max_rows) {
  std::vector<std::size_t> first(std::min(table.rows, max_rows));
  std::iota(first.begin(), first.end(), 0);
  Section section{.heading = table.title, .table = subset(table, std::move(first))};
  if (table.rows > max_rows) {
    section.paragraphs = {fmt::format("And {} more.", formatCount(table.rows - max_rows))};
  }
  for (const Column& column : table.columns) {
    if (column.basis && !column.title.empty() && section.aside.find(basisName(*column.basis)) == std::string::npos) {
      section.aside.append(section.aside.empty() ? "" : " and ").append(basisName(*column.basis));
    }
  }
  return section;
}

std::vector<std::string> quoteSites(const std::vector<SourceSite>& sites) {
  constexpr std::size_t kMostQuoted = 8;
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const SourceSite& site = sites[index];
    const bool is_second = index > 0 && sites[index - 1].incident == site.incident;
    if (index >= kMostQuoted && !is_second) {
      lines.push_back(fmt::format("And {} more in the JSON report.", sites.size() - index));
      break;
    }
    lines.push_back(fmt::format("{}: {}{}", site.place(), is_second ? "against the " : "", site.deed()));
    const bool is_quoted_next = index + 1 < sites.size() && sites[index + 1].incident == site.incident &&
                                sites[index + 1].place() == site.place();
    if (!site.text.empty() && !is_quoted_next) {
      lines.push_back(fmt::format("{:>5} | {}", site.line, site.text));
    }
  }
  return lines;
}

TableText tableText(const Table& table) {
  TableText text{.rows = std::vector<std::vector<std::string>>(table.rows)};
  const std::vector<std::size_t> shown = table.shownColumns();
  for (const std::size_t column : shown) {
    text.is_text.push_back(table.columns[column].unit == Unit::kText);
    if (!table.is_pairs) {
      text.header.push_back(table.columns[column].title);
    }
  }
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (const std::size_t column : shown) {
      text.rows[row].push_back(cellText(table.columns[column], table.cell(row, column)));
    }
  }
  return text;
}

}  // namespace rollscope
