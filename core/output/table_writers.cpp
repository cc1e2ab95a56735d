#include "core/output/table_writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/safe_text.h"
#include "core/output/json_report.h"

namespace rollscope {
namespace {

// How a format spells what is not a plain number.
struct Spelling {
  std::string (*text)(std::string_view);
  std::string_view empty;
  std::string_view no;
  std::string_view yes;
  std::string_view line_end;
};

class RowWriter {
 public:
  RowWriter(const Table& table, const Spelling& spelling) : table_(table), spelling_(spelling) {}

  // `prefix(column, is_first)` gives what stands before each of a column's cells.
  void write(const auto& prefix, const WriteOut& out) {
    constexpr std::size_t kPieceBytes = 1 << 16;
    std::vector<Place> places;
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
      if (!table_.columns[column].key.empty()) {
        places.push_back({column, table_.columns[column].unit, prefix(table_.columns[column], places.empty())});
      }
    }
    for (std::size_t row = 0; row < table_.rows; ++row) {
      for (Place& place : places) {
        put(place.prefix);
        putCell(table_.cell(row, place.column), place);
      }
      put(spelling_.line_end);
      if (buffer_.size() >= kPieceBytes || row + 1 == table_.rows) {
        out({buffer_.data(), buffer_.size()});
        buffer_.clear();
      }
    }
  }

 private:
  struct Place {
    std::size_t column;
    Unit unit;
    std::string prefix;
    std::string last_text;  // neighbouring rows mostly share it
    std::string last_spelled;
  };

  void put(std::string_view text) {
    if (text.size() == 1) {
      buffer_.push_back(text[0]);
    } else if (!text.empty()) {
      buffer_.append(text);
    }
  }

  void putWhole(std::int64_t whole, Unit unit) {
    if (unit == Unit::kFlag) {
      put(whole != 0 ? spelling_.yes : spelling_.no);
    } else if (unit == Unit::kHex) {
      const std::string_view quote = spelling_.empty.empty() ? "" : "\"";
      std::array<char, 16> digits{};
      const std::string_view hex(
          digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<std::uint64_t>(whole), 16).ptr);
      put(quote);
      put(std::string_view("0x00000000").substr(0, 10 - std::min<std::size_t>(hex.size(), 8)));
      put(hex);
      put(quote);
    } else {
      constexpr std::size_t kMostDigits = 20;
      buffer_.reserve(buffer_.size() + kMostDigits);
      buffer_.resize(std::to_chars(buffer_.end(), buffer_.end() + kMostDigits, whole).ptr - buffer_.data());
    }
  }

  void putCell(const Cell& cell, Place& place) {
    const Unit unit = cell.unit.value_or(place.unit);
    const auto* const text = std::get_if<std::string_view>(&cell.value);
    const auto* const real = std::get_if<double>(&cell.value);
    if (const auto* const whole = std::get_if<std::int64_t>(&cell.value)) {
      putWhole(*whole, unit);
    } else if (text != nullptr && !text->empty()) {
      if (*text != place.last_text) {
        place.last_text = *text;
        place.last_spelled = spelling_.text(*text);
      }
      put(place.last_spelled);
    } else if (real == nullptr || !std::isfinite(*real)) {
      put(spelling_.empty);
    } else if (isWholeUnit(unit)) {
      putWhole(nearestWhole(*real), unit);
    } else {
      fmt::format_to(fmt::appender(buffer_), "{}", *real);
    }
  }

  const Table& table_;
  Spelling spelling_;
  fmt::memory_buffer buffer_;
};

}  // namespace

void writeCsv(const Table& table, const WriteOut& write) {
  std::string header;
  for (const Column& column : table.columns) {
    header += (header.empty() || column.key.empty() ? "" : ",") + column.key;
  }
  write(header + '\n');
  writeCsvRows(table, write);
}

void writeCsvRows(const Table& table, const WriteOut& write) {
  RowWriter(table, {csvCell, "", "0", "1", "\n"})
      .write([](const Column&, bool is_first) { return is_first ? "" : ","; }, write);
}

void writeJsonLines(const Table& table, const WriteOut& write) {
  RowWriter(table, {jsonString, "null", "false", "true", "}\n"})
      .write([](const Column& column, bool is_first) { return (is_first ? '{' : ',') + jsonString(column.key) + ':'; },
             write);
}

}  // namespace rollscope
