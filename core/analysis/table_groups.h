// Gathers a table's rows into groups, with their totals.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/table.h"

namespace rollscope {

// What some rows come to in one column.
struct ColumnTotal {
  std::optional<double> sum;
  std::string texts;
  std::string last;
  bool applies = false;

  void add(const Cell& cell);
  void add(const ColumnTotal& other);
  Cell cell(const Column& column) const;
};

struct RowGroup {
  std::string name;
  std::string text;  // what its rows have in the column that they are grouped by; for a label, its path
  std::size_t first_row = 0;
  std::size_t rows = 0;
  std::vector<ColumnTotal> totals;
  std::optional<std::size_t> parent;
  Cell number = Cell::Inapplicable();  // in place of `text`

  void add(const Table& table, std::span<const std::size_t> totalled, std::size_t row);
  // The two columns that grouping adds lie past `totals`.
  Cell cell(const std::vector<Column>& columns, std::size_t column) const;
};

std::vector<std::size_t> totalledColumns(const Table& table);

// Makes a tree of `rows`. It adds a row for each group, to the table and to `rows`, and two columns after the others:
// `group`, its name, and `rows`. Groups by the column `label` nest as the labels do, and hold either groups or rows.
void groupRows(Table& table, std::size_t by, std::vector<std::size_t>& rows);

}  // namespace rollscope
