// Tables and rules, as tests ask for them.
#pragma once

#include <string>
#include <vector>

#include "core/analysis/tables.h"
#include "core/output/table_writers.h"

namespace rollscope::test {

inline TableSource sourceOf(const Capture& capture) { return {std::make_shared<const Capture>(capture)}; }

inline std::string csvOf(const Table& table) {
  std::string csv;
  writeCsv(table, [&](std::string_view piece) { csv += piece; });
  return csv;
}

inline std::string csvOf(std::string_view table, const Capture& capture) {
  return csvOf(makeTable(table, sourceOf(capture)).value());
}

inline std::vector<std::string> rulesThatAre(Coverage coverage, const Report& report) {
  std::vector<std::string> ids;
  for (const RuleStatus& status : report.rules) {
    if (status.coverage == coverage) {
      ids.emplace_back(status.rule->id);
    }
  }
  return ids;
}

inline std::vector<std::string> checkedRules(const Report& report) { return rulesThatAre(Coverage::kChecked, report); }

}  // namespace rollscope::test
