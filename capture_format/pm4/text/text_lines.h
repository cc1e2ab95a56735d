#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"

namespace rollscope::pm4 {

// A text file as editors and terminals save it: UTF-8, UTF-16 or UTF-32, with or without a byte-order
// mark, with any line ending, and perhaps with colour escapes. Gives its lines clean.
class TextLines {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

  // `bytes` must outlive this.
  explicit TextLines(Bytes bytes);

  // False if the file starts with bytes that no text holds.
  bool isText() const;

  // The next line, valid until the next call. Tabs and no-break spaces come as spaces.
  std::optional<std::string_view> next();
  std::size_t lineNumber() const { return line_number_; }
  bool lineIsCut() const { return cut_; }  // it was longer than kMaxLineBytes
  void rewind();

 private:
  std::string_view text() const { return converted_.empty() ? original_ : std::string_view(converted_); }

  std::string_view original_;
  std::string converted_;
  std::string line_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
  bool cut_ = false;
};

// What a text reader makes of a file: whole packets, and notes that name lines.
struct ParsedText {
  std::vector<std::uint32_t> words;
  std::vector<rscap::Note> notes;
};

}  // namespace rollscope::pm4
