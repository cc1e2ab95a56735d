#include "capture_format/pm4/text/text_lines.h"

#include <algorithm>

namespace rollscope::pm4 {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

struct WideEncoding {
  std::size_t unit_bytes = 0;
  bool big_endian = false;
};

// Without a mark, an ASCII first character gives the encoding away by its zero bytes.
std::optional<WideEncoding> detectWideEncoding(std::string_view text) {
  if (text.size() < 2) {
    return std::nullopt;
  }
  const bool little = text.starts_with("\xFF\xFE") || (text[0] != 0 && text[1] == 0);
  if (little) {
    return WideEncoding{text.substr(2).starts_with("\0\0"sv) ? 4U : 2U, false};
  }
  if (text.starts_with("\xFE\xFF") || text[0] == 0) {
    return WideEncoding{text.starts_with("\0\0"sv) ? 4U : 2U, true};
  }
  return std::nullopt;
}

// Only ASCII means anything in these formats, so other characters become '?'.
std::string narrowText(std::string_view wide, WideEncoding encoding) {
  std::string out;
  out.reserve(wide.size() / encoding.unit_bytes);
  for (; wide.size() >= encoding.unit_bytes; wide.remove_prefix(encoding.unit_bytes)) {
    std::uint32_t code = 0;
    for (std::size_t i = 0; i < encoding.unit_bytes; ++i) {
      code = code << 8 | static_cast<std::uint8_t>(wide[encoding.big_endian ? i : encoding.unit_bytes - 1 - i]);
    }
    const bool blank = code == 0xFEFF || code == 0xA0;
    if (!(blank && out.empty())) {
      out += code < 0x80 ? static_cast<char>(code) : (blank ? ' ' : '?');
    }
  }
  return out.empty() ? "\n" : out;
}

}  // namespace

TextLines::TextLines(Bytes bytes) : original_(asText(bytes)) {
  if (const auto encoding = detectWideEncoding(original_)) {
    converted_ = narrowText(original_, *encoding);
  }
}

bool TextLines::isText() const {
  const std::string_view start = text().substr(0, 512);
  return std::none_of(start.begin(), start.end(), [](char c) { return static_cast<std::uint8_t>(c) < 7; });
}

void TextLines::rewind() { position_ = line_number_ = 0; }

std::optional<std::string_view> TextLines::next() {
  const std::string_view all = text();
  if (position_ >= all.size()) {
    return std::nullopt;
  }
  ++line_number_;
  line_.clear();
  const std::string_view remaining = all.substr(position_);
  const std::size_t length =
      std::find_if(remaining.begin(), remaining.end(), [](char c) { return c == '\n' || c == '\r'; }) -
      remaining.begin();
  cut_ = length > kMaxLineBytes;
  for (std::string_view rest = remaining.substr(0, std::min(length, kMaxLineBytes)); !rest.empty();) {
    std::size_t taken = 1;
    if (rest.starts_with("\x1B[")) {
      taken = std::min(rest.find_first_not_of("0123456789;", 2), rest.size());
      taken += static_cast<std::size_t>(taken < rest.size() && rest[taken] >= '@');
    } else if (rest.starts_with(kUtf8Mark)) {
      taken = kUtf8Mark.size();
    } else if (rest.starts_with(kNoBreakSpace)) {
      taken = kNoBreakSpace.size();
      line_ += ' ';
    } else {
      line_ += static_cast<std::uint8_t>(rest[0]) < ' ' ? ' ' : rest[0];
    }
    rest.remove_prefix(taken);
  }
  position_ += length + (remaining.substr(length).starts_with("\r\n") ? 2 : 1);
  return line_;
}

}  // namespace rollscope::pm4
