// Filters, groups and sorts any table.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/analysis/table_filter.h"

namespace rollscope {

// Columns are indices into Table::columns.
struct TableQuery {
  TableFilter filter;
  std::optional<std::size_t> sort_by;  // ties keep their order, and unknown values come last
  bool descending = false;
  std::optional<std::size_t> group_by;  // makes a flat table a tree, as groupRows() does
};

// The rows that a query keeps, in order. A tree keeps the rows above those that match.
struct TableView {
  struct Branch {
    std::size_t place = 0;  // among its siblings
    std::size_t first = 0;  // of its children in `rows`
    std::size_t count = 0;
  };

  // The table that was queried, whose rows keep their numbers, with the groups of those that match.
  Table table;
  std::vector<std::size_t> rows;                     // the top level first; then siblings stand together
  std::size_t top_rows = 0;                          // all of `rows` if the table is flat
  std::unordered_map<std::size_t, Branch> branches;  // by row, for those with children
  std::size_t matches = 0;                           // not counting the rows above them
  Table totals;                                      // one row, over the matches, with the columns of `table`

  // The top level, for no row.
  std::span<const std::size_t> childrenOf(std::optional<std::size_t> row) const;
  // From 0 to 1, of the column's total; 0 if either is unknown.
  double shareOf(std::size_t row, std::size_t column) const;
  // Each row before its children, to be written.
  Table flattened() const;
};

// Takes time in proportion to the table, so the window runs it as a job.
TableView queryTable(Table table, TableQuery query = {});

}  // namespace rollscope
