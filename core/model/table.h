// Rows and typed columns: the one shape in which every list reaches a writer or the window.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/model/schedule.h"

namespace rollscope {

enum class Unit : std::uint8_t {
  kText,
  kCount,     // "2,804"
  kNumber,    // an index or a ratio
  kContext,   // a bank's number, which the window also shows as its colour
  kFlag,      // 1 or 0
  kHex,       // "0x00000076"
  kDuration,  // in nanoseconds; files get the nearest whole one
  kInstant,   // likewise, from the start of the capture
  kShare,     // from 0 to 1
};

// Whether a figure of this unit is written as a whole number, and as which.
inline bool isWholeUnit(Unit unit) { return unit != Unit::kNumber && unit != Unit::kShare; }
inline std::int64_t nearestWhole(double real) { return std::llround(std::clamp(real, -9e18, 9e18)); }

// Unknown unless given a value. It does not own its text.
struct Cell {
  struct Inapplicable {};  // as a barrier's context is

  std::variant<std::monostate, Inapplicable, std::int64_t, double, std::string_view> value;
  std::optional<Unit> unit;  // in place of the column's, where rows differ

  Cell() = default;
  Cell(Inapplicable none) : value(none) {}
  Cell(std::integral auto whole) : value(static_cast<std::int64_t>(whole)) {}
  Cell(double real) : value(real) {}
  Cell(Ticks time) : value(time.fineNs()) {}
  Cell(std::string_view words) : value(words) {}
  Cell(const char* words) : value(std::string_view(words)) {}
  Cell(const std::string& words) : value(std::string_view(words)) {}
  template <typename T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}

  Cell as(Unit other) const;
  bool hasValue() const { return value.index() > 1; }
  std::optional<double> number() const;
  std::string_view text() const;  // empty for all but text
};

struct Column {
  // What a group of rows shows: nothing, their sum, or their different texts.
  enum class Total : std::uint8_t { kNone, kSum, kDistinct };

  std::string key;    // in CSV, JSON and filters; empty to show it to people only
  std::string title;  // for people; empty to write it to files only
  Unit unit = Unit::kText;
  std::string help;
  std::optional<Basis> basis;  // where all rows have the same
  Total total = Total::kNone;
  bool is_change = false;  // people see a sign before it
};

// Cells are worked out when asked for. A copy is cheap. Reading changes a table's caches, so each thread needs its
// own copy, and a cell's text lasts until its column is read again.
struct Table {
  std::string id;  // for --table
  std::string title;
  std::vector<Column> columns;
  std::size_t rows = 0;
  std::function<Cell(std::size_t row, std::size_t column)> cell;
  std::function<std::optional<EventIndex>(std::size_t row)> event;    // null if no row leads to an event
  std::function<std::optional<std::size_t>(std::size_t row)> parent;  // null unless the rows form a tree
  std::vector<std::string_view> order;  // keys of the columns that people see first; files keep theirs
  std::optional<Clock> clock;           // where its times are cycles of one clock
  bool by_event = false;                // each row is an event or a part of one, so a scope narrows the rows
  bool is_pairs = false;                // names and values, for which people need no header

  std::optional<std::size_t> columnOf(std::string_view key) const;
  // Those with a title, in the order for people.
  std::vector<std::size_t> shownColumns() const;
};

// For people: "2,804", "+25.1 µs", "unknown".
std::string cellText(const Column& column, const Cell& cell);
// Those rows alone, in that order, as a flat table.
Table subset(Table table, std::vector<std::size_t> rows);

// A column, and how to get its cell from a Row. `get` returns anything that makes a Cell.
template <typename Row>
struct Field {
  Column column;
  std::function<Cell(const Row&)> cell;

  template <typename Get, typename Value = std::invoke_result_t<Get, const Row&>>
  Field(Column described, Get get) : column(std::move(described)) {
    if constexpr (std::is_reference_v<Value> || std::is_trivially_destructible_v<Value>) {
      cell = [get](const Row& row) { return Cell(std::invoke(get, row)); };
    } else {
      cell = [get, held = Value()](const Row& row) mutable { return Cell(held = get(row)); };
    }
  }
};

// `row_at(index)` gives a const Row&, and may keep it in a cache of its own.
template <typename Row>
Table tableOf(std::size_t rows, auto row_at, std::vector<Field<Row>> fields) {
  Table table{.rows = rows};
  std::vector<std::function<Cell(const Row&)>> cells;
  for (Field<Row>& field : fields) {
    table.columns.push_back(std::move(field.column));
    cells.push_back(std::move(field.cell));
  }
  table.cell = [row_at, cells](std::size_t row, std::size_t column) mutable { return cells[column](row_at(row)); };
  return table;
}

// A row for each entry of a list, which `owner` keeps alive.
template <typename Row>
Table tableOf(const std::shared_ptr<const void>& owner, const std::vector<Row>& list, std::vector<Field<Row>> fields) {
  return tableOf<Row>(
      list.size(), [owner, &list](std::size_t row) -> const Row& { return list[row]; }, std::move(fields));
}

template <typename Row>
Table tableOf(std::vector<Row> list, std::vector<Field<Row>> fields) {
  const auto owner = std::make_shared<const std::vector<Row>>(std::move(list));
  return tableOf<Row>(owner, *owner, std::move(fields));
}

}  // namespace rollscope
