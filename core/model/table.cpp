#include "core/model/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rollscope {

Cell Cell::as(Unit other) const {
  Cell cell = *this;
  cell.unit = other;
  return cell;
}

std::optional<double> Cell::number() const {
  if (const auto* const whole = std::get_if<std::int64_t>(&value)) {
    return static_cast<double>(*whole);
  }
  const auto* const real = std::get_if<double>(&value);
  return real != nullptr ? std::optional(*real) : std::nullopt;
}

std::string_view Cell::text() const {
  const auto* const words = std::get_if<std::string_view>(&value);
  return words != nullptr ? *words : std::string_view();
}

std::optional<std::size_t> Table::columnOf(std::string_view key) const {
  const auto found =
      std::find_if(columns.begin(), columns.end(), [&](const Column& column) { return column.key == key; });
  return found != columns.end() ? std::optional<std::size_t>(found - columns.begin()) : std::nullopt;
}

std::vector<std::size_t> Table::shownColumns() const {
  std::vector<std::size_t> shown;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (!columns[column].title.empty()) {
      shown.push_back(column);
    }
  }
  const auto place = [&](std::size_t column) { return std::find(order.begin(), order.end(), columns[column].key); };
  std::stable_sort(shown.begin(), shown.end(), [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
  return shown;
}

std::string cellText(const Column& column, const Cell& cell) {
  const std::optional<double> number = cell.number();
  if (!number) {
    return std::string(std::holds_alternative<std::monostate>(cell.value) ? "unknown" : cell.text());
  }
  const auto* const exact = std::get_if<std::int64_t>(&cell.value);
  const std::int64_t whole = exact != nullptr ? *exact : nearestWhole(*number);
  const std::string sign = column.is_change && *number > 0 ? "+" : "";
  switch (cell.unit.value_or(column.unit)) {
    case Unit::kCount:
      return whole < 0 ? "-" + formatCount(-static_cast<std::uint64_t>(whole)) : sign + formatCount(whole);
    case Unit::kFlag:
      return whole != 0 ? "yes" : "no";
    case Unit::kHex:
      return fmt::format("{:#010x}", static_cast<std::uint64_t>(whole));
    case Unit::kDuration:
    case Unit::kInstant:
      return sign + formatNs(whole);
    case Unit::kShare:
      return (*number < 0 ? "-" : sign) + formatShare(std::abs(*number), 1);
    default:
      if (exact != nullptr || std::abs(*number) >= 1000) {
        return sign + std::to_string(whole);
      }
      return sign + (std::abs(*number) >= 0.1 ? fmt::format("{:.2f}", *number) : fmt::format("{:.2g}", *number));
  }
}

Table subset(Table table, std::vector<std::size_t> rows) {
  table.rows = rows.size();
  const auto kept = std::make_shared<const std::vector<std::size_t>>(std::move(rows));
  table.cell = [kept, cell = std::move(table.cell)](std::size_t row, std::size_t column) {
    return cell((*kept)[row], column);
  };
  if (table.event) {
    table.event = [kept, event = std::move(table.event)](std::size_t row) { return event((*kept)[row]); };
  }
  table.parent = nullptr;
  return table;
}

}  // namespace rollscope
