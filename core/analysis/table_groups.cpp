#include "core/analysis/table_groups.h"

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <utility>

#include "core/analysis/table_filter.h"

namespace rollscope {
namespace {

std::string nameOfGroup(const Column& column, const Cell& cell) {
  if (!cell.hasValue() || (!cell.number() && cell.text().empty())) {
    return "(no " + std::string(filterName(column)) + ")";
  }
  return (cell.number() ? column.title + ' ' : "") + cellText(column, cell);
}

// Each group so far is of one whole path. This adds the labels around them.
void nestGroups(std::vector<RowGroup>& groups) {
  constexpr std::string_view kSeparator = " / ";
  constexpr int kDeepest = 32;  // a name may hold any number of separators
  std::map<std::string, std::size_t, std::less<>> outer;
  const std::size_t innermost = groups.size();
  const auto enter = [&](std::size_t around, std::size_t inner) {
    RowGroup& group = groups[around];
    group.first_row = std::min(group.first_row, groups[inner].first_row);
    group.rows += groups[inner].rows;
    group.totals.resize(groups[inner].totals.size());
    for (std::size_t column = 0; column < group.totals.size(); ++column) {
      group.totals[column].add(groups[inner].totals[column]);
    }
  };
  for (std::size_t index = 0; index < innermost; ++index) {
    const std::string path = groups[index].text;
    std::optional<std::size_t> parent;
    std::size_t begin = 0;
    std::size_t end = path.find(kSeparator);
    for (int depth = 0; end != std::string::npos && depth < kDeepest; ++depth) {
      const auto [entry, is_new] = outer.try_emplace(path.substr(0, end), groups.size());
      if (is_new) {
        groups.push_back({.name = path.substr(begin, end - begin),
                          .text = entry->first,
                          .first_row = groups[index].first_row,
                          .parent = parent});
      }
      parent = entry->second;
      begin = end + kSeparator.size();
      end = path.find(kSeparator, begin);
    }
    groups[index].parent = parent;
    groups[index].name.erase(0, begin);
  }
  for (std::size_t index = 0; index < innermost; ++index) {
    if (const auto same = outer.find(groups[index].text); same != outer.end()) {
      groups[index].name = "(no inner label)";
      groups[index].text.clear();
      groups[index].parent = same->second;
    }
    for (auto around = groups[index].parent; around; around = groups[*around].parent) {
      enter(*around, index);
    }
  }
}

}  // namespace

void ColumnTotal::add(const Cell& cell) {
  applies |= !std::holds_alternative<Cell::Inapplicable>(cell.value);
  if (const auto number = cell.number()) {
    sum = sum.value_or(0) + *number;
  } else if (cell.hasValue() && cell.text() != last) {
    last = cell.text();
    texts += texts.find(last) != std::string::npos ? "" : (texts.empty() ? "" : ", ") + last;
  }
}

void ColumnTotal::add(const ColumnTotal& other) {
  if (other.applies) {
    add(Cell(other.sum));
  }
  for (std::string_view rest = other.texts; !rest.empty();) {
    const std::size_t end = std::min(rest.find(", "), rest.size());
    add(Cell(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
}

Cell ColumnTotal::cell(const Column& column) const {
  if (column.total == Column::Total::kNone || !applies) {
    return Cell::Inapplicable();
  }
  return texts.empty() ? Cell(sum).as(column.unit == Unit::kFlag ? Unit::kCount : column.unit) : Cell(texts);
}

void RowGroup::add(const Table& table, std::span<const std::size_t> totalled, std::size_t row) {
  first_row = rows++ == 0 ? row : first_row;
  totals.resize(table.columns.size());
  for (const std::size_t column : totalled) {
    totals[column].add(table.cell(row, column));
  }
}

Cell RowGroup::cell(const std::vector<Column>& columns, std::size_t column) const {
  if (column < totals.size()) {
    return totals[column].cell(columns[column]);
  }
  return column == totals.size() ? Cell(name) : Cell(rows);
}

std::vector<std::size_t> totalledColumns(const Table& table) {
  std::vector<std::size_t> totalled;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].total != Column::Total::kNone) {
      totalled.push_back(column);
    }
  }
  return totalled;
}

void groupRows(Table& table, std::size_t by, std::vector<std::size_t>& rows) {
  const auto groups = std::make_shared<std::vector<RowGroup>>();
  const auto group_of = std::make_shared<std::vector<std::uint32_t>>(table.rows);
  const std::vector<std::size_t> totalled = totalledColumns(table);
  std::map<std::string, std::uint32_t, std::less<>> by_text;
  std::map<std::optional<double>, std::uint32_t> by_number;
  for (const std::size_t row : rows) {
    const Cell cell = table.cell(row, by);
    const auto next = static_cast<std::uint32_t>(groups->size());
    std::uint32_t index = 0;
    if (cell.text().empty()) {
      index = by_number.try_emplace(cell.number(), next).first->second;
    } else {
      const auto found = by_text.find(cell.text());
      index = (found != by_text.end() ? found : by_text.emplace(cell.text(), next).first)->second;
    }
    if (index == next) {
      groups->push_back({nameOfGroup(table.columns[by], cell), std::string(cell.text())});
      groups->back().number = cell.number() ? cell : groups->back().number;
    }
    (*groups)[index].add(table, totalled, row);
    (*group_of)[row] = index;
  }
  if (table.columns[by].key == "label") {
    nestGroups(*groups);
  }

  const std::size_t leaves = table.rows;
  std::vector<std::size_t> added(groups->size());
  std::iota(added.begin(), added.end(), leaves);
  std::stable_sort(added.begin(), added.end(), [&](std::size_t a, std::size_t b) {
    return (*groups)[a - leaves].first_row < (*groups)[b - leaves].first_row;
  });
  rows.insert(rows.end(), added.begin(), added.end());
  table.cell = [groups, leaves, by, columns = table.columns, cell = std::move(table.cell)](std::size_t row,
                                                                                           std::size_t column) {
    if (row >= leaves) {
      const RowGroup& group = (*groups)[row - leaves];
      return column != by ? group.cell(columns, column) : group.text.empty() ? group.number : Cell(group.text);
    }
    return column < columns.size() ? cell(row, column) : Cell(Cell::Inapplicable());
  };
  if (table.event) {
    table.event = [groups, leaves, event = std::move(table.event)](std::size_t row) {
      return event(row < leaves ? row : (*groups)[row - leaves].first_row);
    };
  }
  table.parent = [groups, group_of, leaves](std::size_t row) {
    const auto group = row < leaves ? std::optional<std::size_t>((*group_of)[row]) : (*groups)[row - leaves].parent;
    return group ? std::optional(leaves + *group) : std::nullopt;
  };
  table.rows += groups->size();
  table.columns.insert(table.columns.end(), {{"group", "Group"}, {"rows", "Count", Unit::kCount}});
  table.order.insert(table.order.begin(), {"group", "rows"});
}

}  // namespace rollscope
