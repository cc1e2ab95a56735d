// The filter syntax of every table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capture_format/support/result.h"
#include "core/model/table.h"

namespace rollscope {

// Terms that must all hold, such as `stall > 1us label ~ "sky box" rolled`. A term is a column's key (`_ns` may be left
// out), one of = != < <= > >= ~ (contains), and a value; or the key of a flag; or any word to look for in the text
// columns. Letter case is free. An unknown value passes no test.
class TableFilter {
 public:
  static Result<TableFilter> parse(std::string_view text, const std::vector<Column>& columns);

  // Remembers its last verdicts, so each thread needs its own copy.
  bool matches(const Table& table, std::size_t row);

 private:
  enum class Relation : std::uint8_t { kEqual, kNotEqual, kLess, kAtMost, kGreater, kAtLeast, kContains };

  struct Test {
    std::size_t column = 0;
    Relation relation = Relation::kContains;
    double number = 0;
    std::string text;
    std::optional<std::pair<std::string, bool>> last;

    bool passes(const Cell& cell);
  };
  using Term = std::vector<Test>;  // holds if any of its tests does

  static Result<Test> parseTest(const std::vector<Column>& columns, const std::string& name, const std::string& sign,
                                const std::string& value);

  std::vector<Term> terms_;
};

// As filters name a column: its key without `_ns`.
std::string_view filterName(const Column& column);

}  // namespace rollscope
