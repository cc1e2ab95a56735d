// Gives the clean lines of a text file, however an editor or a terminal saved it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "capture_format/support/bytes.h"

namespace rollscope::pm4 {

// False if the file starts with bytes that no text holds.
bool isText(Bytes bytes);

// UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, with any line ending, and perhaps with colour escapes.
class TextLines {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

  // `bytes` must outlive this. `proceed` is told the fraction done, and ends the text by giving false.
  explicit TextLines(Bytes bytes, std::function<bool(double)> proceed = {});
  TextLines(TextLines&&) = delete;

  // The next line, valid until the next call. Tabs and no-break spaces come as spaces.
  std::optional<std::string_view> next();
  std::size_t lineNumber() const { return line_number_; }
  bool lineIsCut() const { return cut_; }  // it was longer than kMaxLineBytes

 private:
  std::string converted_;
  std::string_view text_;
  std::function<bool(double)> proceed_;
  std::string line_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
  bool cut_ = false;
};

// Drivers dump to standard error, so this much of a program's own output may come first.
inline constexpr std::size_t kLinesOfOtherOutput = 1'000'000;

// Whether it is text, and one of its first lines matches.
bool anyLine(Bytes bytes, std::size_t most_lines, const std::function<bool(std::string_view)>& matches);

}  // namespace rollscope::pm4
