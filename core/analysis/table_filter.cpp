#include "core/analysis/table_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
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

// Times are compared to the picosecond, so that 1.1us is 1100ns.
double comparable(double number) { return std::round(number * 1e3); }

Result<double> numberOf(const Column& column, const std::string& value) {
  if (const auto hex = value.starts_with("0x") ? parseInteger<std::uint64_t>(value.substr(2), 16) : std::nullopt) {
    return static_cast<double>(*hex);
  }
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  const std::string_view unit(end);
  if (column.unit != Unit::kDuration && column.unit != Unit::kInstant) {
    const bool percent = column.unit == Unit::kShare && unit == "%";
    return error == std::errc() && (unit.empty() || percent)
               ? Result<double>(percent ? number / 100 : number)
               : fail(fmt::format("{} needs a number, not '{}'", filterName(column), value));
  }
  if (error == std::errc() && (nanosecondsIn(unit) || (unit.empty() && number == 0))) {
    return number * nanosecondsIn(unit).value_or(0);
  }
  return fail(fmt::format("{} needs a time such as 500ns or 1.5us, not '{}'",
                          column.key.empty() ? lowerCase(column.title) : std::string(filterName(column)), value));
}

std::optional<std::size_t> columnNamed(const std::vector<Column>& columns, std::string_view name) {
  // A time that only people see goes by its title, and comes before the one in files: `start` is what is on screen.
  auto found = std::find_if(columns.begin(), columns.end(), [&](const Column& column) {
    return column.key.empty() && column.unit == Unit::kInstant && lowerCase(column.title) == name;
  });
  if (found == columns.end()) {
    found = std::find_if(columns.begin(), columns.end(), [&](const Column& column) {
      return !column.key.empty() && (column.key == name || filterName(column) == name);
    });
  }
  return found != columns.end() ? std::optional<std::size_t>(found - columns.begin()) : std::nullopt;
}

}  // namespace

std::string_view filterName(const Column& column) {
  return std::string_view(column.key).substr(0, column.key.size() - (column.key.ends_with("_ns") ? 3 : 0));
}

Result<TableFilter> TableFilter::parse(std::string_view text, const std::vector<Column>& columns) {
  TableFilter filter;
  const std::vector<Token> tokens = tokensOf(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is_sign) {
      return fail(fmt::format("'{}' needs a column before it, as in stall > 1us", token.text));
    }
    const auto named = token.quoted ? std::nullopt : columnNamed(columns, token.text);
    if (at + 1 < tokens.size() && tokens[at + 1].is_sign) {
      if (at + 2 == tokens.size()) {
        return fail(fmt::format("'{} {}' needs a value after it", token.text, tokens[at + 1].text));
      }
      const bool spaced_unit = at + 3 < tokens.size() && !tokens[at + 2].quoted && nanosecondsIn(tokens[at + 3].text);
      const auto test = parseTest(columns, token.text, tokens[at + 1].text,
                                  tokens[at + 2].text + (spaced_unit ? tokens[at + 3].text : ""));
      if (!test) {
        return fail(test.error());
      }
      filter.terms_.push_back({*test});
      at += spaced_unit ? 3 : 2;
    } else if (named && columns[*named].unit == Unit::kFlag) {
      filter.terms_.push_back({{.column = *named, .relation = Relation::kGreater}});
    } else if (token.text != "and" || token.quoted) {
      Term& term = filter.terms_.emplace_back();
      for (std::size_t column = 0; column < columns.size(); ++column) {
        // "light" should find a label, not the run of every event.
        if (columns[column].unit == Unit::kText && columns[column].key != "run") {
          term.push_back({.column = column, .text = token.text});
        }
      }
    }
  }
  return filter;
}

Result<TableFilter::Test> TableFilter::parseTest(const std::vector<Column>& columns, const std::string& name,
                                                 const std::string& sign, const std::string& value) {
  const auto column = columnNamed(columns, name);
  if (!column) {
    std::string names;
    for (const Column& each : columns) {
      names.append(names.empty() || each.key.empty() ? "" : ", ").append(filterName(each));
    }
    return fail(fmt::format("there is no column '{}'; choose from {}", name, names));
  }
  constexpr std::string_view kRelations[] = {"=", "!=", "<", "<=", ">", ">=", "~"};
  const auto relation =
      std::find(std::begin(kRelations), std::end(kRelations), sign == "==" ? "=" : sign) - std::begin(kRelations);
  Test test{.column = *column, .relation = static_cast<Relation>(relation), .text = value};
  if (columns[*column].unit == Unit::kText) {
    const bool fits = test.relation <= Relation::kNotEqual || test.relation == Relation::kContains;
    return fits ? Result<Test>(test) : fail(fmt::format("{} is text; compare it with =, != or ~", name));
  }
  if (test.relation >= Relation::kContains) {
    return fail(fmt::format("{} is a number; compare it with =, !=, <, <=, > or >=", name));
  }
  return numberOf(columns[*column], value).map([&](double number) {
    test.number = comparable(number);
    return test;
  });
}

bool TableFilter::matches(const Table& table, std::size_t row) {
  return std::all_of(terms_.begin(), terms_.end(), [&](Term& term) {
    return std::any_of(term.begin(), term.end(), [&](Test& test) { return test.passes(table.cell(row, test.column)); });
  });
}

bool TableFilter::Test::passes(const Cell& cell) {
  if (const auto value = cell.number()) {
    const double actual = comparable(*value);
    const bool outcomes[] = {actual == number,
                             actual != number,
                             (actual < number),
                             actual <= number,
                             (actual > number),
                             actual >= number,
                             false};
    return outcomes[static_cast<std::size_t>(relation)];
  }
  if (cell.hasValue() && (!last || last->first != cell.text())) {
    const std::string shown = lowerCase(cell.text());
    last.emplace(cell.text(), relation == Relation::kContains ? shown.find(text) != std::string::npos
                                                              : (shown == text) == (relation == Relation::kEqual));
  }
  return cell.hasValue() && last->second;
}

}  // namespace rollscope
