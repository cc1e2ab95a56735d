#include "core/analysis/events/event_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

constexpr std::string_view kSigns = "=!<>~";

struct Token {
  std::string text;
  bool is_sign = false;
  bool quoted = false;
};

std::vector<Token> tokensOf(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    if (text[0] == '"') {
      text.remove_prefix(1);
      tokens.push_back({.text = lowerCase(takeUntil(text, '"')), .quoted = true});
      continue;
    }
    const bool is_sign = kSigns.find(text[0]) != std::string_view::npos;
    const std::size_t size =
        std::min(is_sign ? text.find_first_not_of(kSigns) : text.find_first_of("=!<>~ \t\""), text.size());
    if (size > 0) {
      tokens.push_back({lowerCase(text.substr(0, size)), is_sign});
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return tokens;
}

std::optional<double> nanosecondsIn(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {{"ns", 1},        {"us", 1e3}, {"\u00B5s", 1e3},
                                                            {"\u03BCs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto* const found =
      std::find_if(std::begin(kUnits), std::end(kUnits), [&](const auto& entry) { return entry.first == unit; });
  return found == std::end(kUnits) ? std::nullopt : std::optional(found->second);
}

Result<double> numberOf(EventColumn column, const std::string& value) {
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  const std::string_view unit(end);
  if (!EventRows::isTime(column)) {
    return error == std::errc() && unit.empty()
               ? Result<double>(number)
               : fail(fmt::format("{} needs a number, not '{}'", columnName(column), value));
  }
  if (error == std::errc() && (nanosecondsIn(unit) || (unit.empty() && number == 0))) {
    return std::round(number * nanosecondsIn(unit).value_or(0) * kPicosecondsPerNs);
  }
  return fail(fmt::format("{} needs a time such as 500ns or 1.5us, not '{}'", columnName(column), value));
}

}  // namespace

Result<EventFilter> EventFilter::parse(std::string_view text) {
  EventFilter filter;
  const std::vector<Token> tokens = tokensOf(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is_sign) {
      return fail(fmt::format("'{}' needs a column before it, as in stall > 1us", token.text));
    }
    if (at + 1 < tokens.size() && tokens[at + 1].is_sign) {
      if (at + 2 == tokens.size()) {
        return fail(fmt::format("'{} {}' needs a value after it", token.text, tokens[at + 1].text));
      }
      const bool spaced_unit = at + 3 < tokens.size() && !tokens[at + 2].quoted && nanosecondsIn(tokens[at + 3].text);
      const auto test =
          parseTest(token.text, tokens[at + 1].text, tokens[at + 2].text + (spaced_unit ? tokens[at + 3].text : ""));
      if (!test) {
        return fail(test.error());
      }
      filter.terms_.push_back({*test});
      at += spaced_unit ? 3 : 2;
    } else if (token.text == "rolled" && !token.quoted) {
      filter.only_rolled_ = true;
    } else if (token.text != "and" || token.quoted) {
      Term& term = filter.terms_.emplace_back();
      for (const EventColumn column :
           {EventColumn::kName, EventColumn::kLabel, EventColumn::kPipeline, EventColumn::kCause, EventColumn::kKind}) {
        term.push_back({.column = column, .text = token.text});
      }
    }
  }
  return filter;
}

Result<EventFilter::Test> EventFilter::parseTest(const std::string& name, const std::string& sign,
                                                 const std::string& value) {
  int column = 0;
  std::string names;
  for (; column < kEventColumns && columnName(static_cast<EventColumn>(column)) != name; ++column) {
    names.append(column == 0 ? "" : ", ").append(columnName(static_cast<EventColumn>(column)));
  }
  if (column == kEventColumns) {
    return fail(fmt::format("there is no column '{}'; choose from {}", name, names));
  }
  constexpr std::string_view kRelations[] = {"=", "!=", "<", "<=", ">", ">=", "~"};
  const auto relation =
      std::find(std::begin(kRelations), std::end(kRelations), sign == "==" ? "=" : sign) - std::begin(kRelations);
  Test test{.column = static_cast<EventColumn>(column), .relation = static_cast<Relation>(relation), .text = value};
  if (EventRows::isText(test.column)) {
    const bool fits = test.relation <= Relation::kNotEqual || test.relation == Relation::kContains;
    return fits ? Result<Test>(test) : fail(fmt::format("{} is text; compare it with =, != or ~", name));
  }
  if (test.relation >= Relation::kContains) {
    return fail(fmt::format("{} is a number; compare it with =, !=, <, <=, > or >=", name));
  }
  return numberOf(test.column, value).map([&](double number) {
    test.number = number;
    return test;
  });
}

bool EventFilter::matches(const EventRows& rows, const EventRef& event) {
  return (!only_rolled_ || event.block->has(event.row, kRolled)) &&
         std::all_of(terms_.begin(), terms_.end(), [&](Term& term) {
           return std::any_of(term.begin(), term.end(), [&](Test& test) { return test.passes(rows, event); });
         });
}

bool EventFilter::Test::passes(const EventRows& rows, const EventRef& event) {
  const auto value = rows.value(event, column);
  if (!value) {
    return false;
  }
  if (EventRows::isText(column)) {
    const auto [verdict, is_new] = verdicts.try_emplace(*value);
    if (is_new) {
      const std::string shown = lowerCase(rows.text(column, *value));
      verdict->second = relation == Relation::kContains ? shown.find(text) != std::string::npos
                                                        : (shown == text) == (relation == Relation::kEqual);
    }
    return verdict->second;
  }
  const auto actual = static_cast<double>(*value);
  const bool outcomes[] = {actual == number, actual != number,  (actual < number),
                           actual <= number, (actual > number), actual >= number};
  return outcomes[static_cast<std::size_t>(relation)];
}

}  // namespace rollscope
