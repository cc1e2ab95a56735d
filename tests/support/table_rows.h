// A table's rows and columns as JSON, for tests to compare.
#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "tests/support/tables.h"

namespace rollscope::test {

// An object for each row.
inline nlohmann::json rowsOf(std::string_view table, const TableSource& source) {
  std::string text;
  writeJsonLines(makeTable(table, source).value(), [&](std::string_view piece) { text += piece; });
  nlohmann::json rows = nlohmann::json::array();
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    rows.push_back(nlohmann::json::parse(line));
  }
  return rows;
}

// As a JSON array.
inline std::string columnOf(std::string_view table, const std::string& key, const TableSource& source) {
  nlohmann::json column = nlohmann::json::array();
  for (const nlohmann::json& row : rowsOf(table, source)) {
    column.push_back(row.at(key));
  }
  return column.dump();
}

}  // namespace rollscope::test
