// Named values that an analysis adds to a report or a finding, and that every output knows how to show.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/model/table.h"

namespace rollscope {

struct Fact {
  struct Group : std::vector<Fact> {
    using vector::vector;
  };
  struct List : std::vector<Fact> {  // its entries need no key
    using vector::vector;
  };
  using Unknown = std::monostate;

  std::string key;    // in JSON; empty to show it to people only
  std::string label;  // for people; empty to put it in JSON only
  std::variant<Unknown, bool, std::int64_t, double, std::string, Group, List, Table> value;
  Unit unit = Unit::kCount;  // of an integer
};

// What is meant for people: a table of names and values for each group, and the tables among them. None is empty.
std::vector<Table> factTables(const Fact::Group& groups);
// The table with that id, at any depth; null if there is none.
const Table* findFactTable(const Fact::Group& facts, std::string_view id);

}  // namespace rollscope
