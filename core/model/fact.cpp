#include "core/model/fact.h"

#include <algorithm>

namespace rollscope {
namespace {

Cell cellOfFact(const Fact& fact) {
  return std::visit(
      [&]<typename T>(const T& value) {
        if constexpr (std::is_same_v<T, std::string> || std::is_arithmetic_v<T>) {
          return Cell(value).as(std::is_same_v<T, bool>     ? Unit::kFlag
                                : std::is_same_v<T, double> ? Unit::kNumber
                                                            : fact.unit);
        } else {
          return Cell();
        }
      },
      fact.value);
}

void addFactTables(const std::string& title, const Fact::Group& facts, std::vector<Table>& tables) {
  const auto own = static_cast<std::ptrdiff_t>(tables.size());
  std::vector<Fact> values;
  for (const Fact& fact : facts) {
    if (fact.label.empty()) {
      continue;
    }
    if (const auto* const group = std::get_if<Fact::Group>(&fact.value)) {
      addFactTables(fact.label, *group, tables);
    } else if (const auto* const table = std::get_if<Table>(&fact.value)) {
      tables.emplace_back(*table).title = fact.label;
    } else {
      values.push_back(fact);
    }
  }
  Table pairs = tableOf<Fact>(std::move(values), {{{"name", "Name"}, &Fact::label}, {{"value", "Value"}, cellOfFact}});
  pairs.title = title;
  pairs.is_pairs = true;
  tables.insert(tables.begin() + own, std::move(pairs));
}

}  // namespace

std::vector<Table> factTables(const Fact::Group& groups) {
  std::vector<Table> tables;
  addFactTables({}, groups, tables);
  std::erase_if(tables, [](const Table& table) { return table.rows == 0; });
  return tables;
}

const Table* findFactTable(const Fact::Group& facts, std::string_view id) {
  for (const Fact& fact : facts) {
    const auto* const group = std::get_if<Fact::Group>(&fact.value);
    const Table* const table = group != nullptr ? findFactTable(*group, id) : std::get_if<Table>(&fact.value);
    if (table != nullptr && table->id == id) {
      return table;
    }
  }
  return nullptr;
}

}  // namespace rollscope
