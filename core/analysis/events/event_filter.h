#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/analysis/events/event_rows.h"

namespace rollscope {

// Terms that must all hold, such as `stall > 1us label ~ "sky box" rolled`. A term is a column, one of
// = != < <= > >= ~ (contains), and a value; or `rolled`; or any word to look for in the text columns.
// Letter case is free. An unknown value passes no test.
class EventFilter {
 public:
  static Result<EventFilter> parse(std::string_view text);

  // Remembers its verdict on each text, so a filter serves one capture and one thread.
  bool matches(const EventRows& rows, const EventRef& event);

 private:
  enum class Relation : std::uint8_t { kEqual, kNotEqual, kLess, kAtMost, kGreater, kAtLeast, kContains };

  struct Test {
    EventColumn column = EventColumn::kIndex;
    Relation relation = Relation::kContains;
    double number = 0;
    std::string text;
    std::unordered_map<std::int64_t, bool> verdicts;

    bool passes(const EventRows& rows, const EventRef& event);
  };
  using Term = std::vector<Test>;  // holds if any of its tests does

  static Result<Test> parseTest(const std::string& name, const std::string& sign, const std::string& value);

  std::vector<Term> terms_;
  bool only_rolled_ = false;
};

}  // namespace rollscope
