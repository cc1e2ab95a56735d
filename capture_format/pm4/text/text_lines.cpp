#include "capture_format/pm4/text/text_lines.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <utility>

namespace rollscope::pm4 {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kLinesPerProgress = 1 << 14;

struct Utf8Output {
  using Ch = char;
  void Put(char c) { text += c; }
  std::string& text;
};

// RapidJSON's stream tells the encoding and decodes it. Text that is UTF-8 already is not copied.
std::string_view asUtf8(std::string_view bytes, std::string& storage) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  if (in.GetType() == rapidjson::kUTF8) {
    return bytes;
  }
  for (Utf8Output out{storage}; in.Peek() != 0 || in.Tell() < bytes.size();) {
    rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(in, out);
  }
  return storage;
}

}  // namespace

bool isText(Bytes bytes) {
  std::string storage;
  const std::string_view start = asUtf8(asText(bytes).substr(0, 2048), storage).substr(0, 512);
  // Logs pick up a NUL here and there.
  const std::size_t nuls = std::count(start.begin(), start.end(), '\0');
  return nuls * 16 < start.size() && std::none_of(start.begin(), start.end(), [](char c) { return c > 0 && c < 7; });
}

TextLines::TextLines(Bytes bytes, std::function<bool(double)> proceed)
    : text_(asUtf8(asText(bytes), converted_)), proceed_(std::move(proceed)) {}

std::optional<std::string_view> TextLines::next() {
  if (position_ >= text_.size() || (proceed_ && line_number_ % kLinesPerProgress == 0 &&
                                    !proceed_(static_cast<double>(position_) / static_cast<double>(text_.size())))) {
    return std::nullopt;
  }
  ++line_number_;
  line_.clear();
  const std::string_view remaining = text_.substr(position_);
  const std::size_t length =
      std::find_if(remaining.begin(), remaining.end(), [](char c) { return c == '\n' || c == '\r'; }) -
      remaining.begin();
  cut_ = length > kMaxLineBytes;
  for (std::string_view rest = remaining.substr(0, std::min(length, kMaxLineBytes)); !rest.empty();) {
    std::size_t taken =
        std::find_if(rest.begin(), rest.end(), [](char c) { return static_cast<std::int8_t>(c) < ' '; }) - rest.begin();
    if (taken > 0) {
      line_ += rest.substr(0, taken);
    } else if (rest.starts_with("\x1B[")) {
      taken = std::min(rest.find_first_not_of("0123456789;", 2), rest.size());
      taken += static_cast<std::size_t>(taken < rest.size() && rest[taken] >= '@');
    } else if (rest.starts_with(kUtf8Mark)) {
      taken = kUtf8Mark.size();
    } else if (rest.starts_with(kNoBreakSpace)) {
      taken = kNoBreakSpace.size();
      line_ += ' ';
    } else {
      taken = 1;
      line_ += static_cast<std::uint8_t>(rest[0]) < ' ' ? ' ' : rest[0];
    }
    rest.remove_prefix(taken);
  }
  position_ += length + (remaining.substr(length).starts_with("\r\n") ? 2 : 1);
  return line_;
}

bool anyLine(Bytes bytes, std::size_t most_lines, const std::function<bool(std::string_view)>& matches) {
  TextLines lines(isText(bytes) ? bytes : Bytes());
  for (auto line = lines.next(); line && lines.lineNumber() <= most_lines; line = lines.next()) {
    if (matches(*line)) {
      return true;
    }
  }
  return false;
}

}  // namespace rollscope::pm4
