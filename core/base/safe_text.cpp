#include "core/base/safe_text.h"

#include <algorithm>
#include <cstdint>

namespace rollscope {
namespace {

// The length of the well-formed character that `text` starts with, or 0.
std::size_t characterBytes(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<std::uint8_t>(text[i]) : 0U; };
  if (byte(0) < 0x80) {
    return 1;
  }
  const std::size_t size = 2 + static_cast<std::size_t>(byte(0) >= 0xE0) + static_cast<std::size_t>(byte(0) >= 0xF0);
  std::uint32_t code = byte(0) & (0xFFU >> (size + 1));
  for (std::size_t i = 1; i < size; ++i) {
    if ((byte(i) & 0xC0) != 0x80) {
      return 0;
    }
    code = code << 6 | (byte(i) & 0x3F);
  }
  constexpr std::uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return byte(0) >= 0xC2 && byte(0) <= 0xF4 && code >= kSmallest[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

// The length of the control character that `text` starts with, or 0. Those that break a line or turn the
// direction of what follows count too.
std::size_t controlBytes(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text[0]);
  if (first < 0x80) {
    return first < 0x20 || first == 0x7F ? 1 : 0;
  }
  const auto within = [&](std::string_view low, std::string_view high) {
    const std::string_view start = text.substr(0, low.size());
    return start >= low && start <= high ? low.size() : 0;
  };
  // U+0080 to U+009F, U+2028 to U+202E, and U+2066 to U+2069.
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  return within("\xC2\x80", "\xC2\x9F") + within("\xE2\x80\xA8", "\xE2\x80\xAE") +
         within("\xE2\x81\xA6", "\xE2\x81\xA9");
}

// Each control character that is not `kept` becomes a space.
std::string withoutControls(std::string_view text, std::string_view kept) {
  std::string out = validUtf8(std::string(text));
  std::size_t size = 0;
  for (std::string_view rest = out; !rest.empty(); ++size) {
    const std::size_t control = controlBytes(rest);
    out[size] = control == 0 || kept.find(rest[0]) != std::string_view::npos ? rest[0] : ' ';
    rest.remove_prefix(std::max<std::size_t>(control, 1));
  }
  out.resize(size);
  return out;
}

}  // namespace

std::string validUtf8(std::string text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; })) {
    return text;
  }
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t size = characterBytes(rest);
    out += size == 0 ? "\uFFFD" : rest.substr(0, size);
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

std::string oneLine(std::string_view text) { return withoutControls(text, ""); }

std::string escapeHtml(std::string_view text) {
  std::string out;
  for (const char c : withoutControls(text, "\t\n")) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      out += "&#" + std::to_string(c) + ";";
    } else {
      out += c;
    }
  }
  return out;
}

std::string csvCell(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return (c >= 'A' && c <= 'z') || (c >= '0' && c <= '9'); })) {
    return std::string(text);
  }
  std::string cell = withoutControls(text, "\t\r\n");
  const std::size_t first = cell.find_first_not_of(' ');
  const bool formula =
      first != std::string::npos && std::string_view("=+-@\t\r").find(cell[first]) != std::string_view::npos;
  if (!formula && cell.find_first_of(",;\"\r\n\t") == std::string::npos) {
    return cell;
  }
  std::string out = formula ? "\"'" : "\"";
  for (const char c : cell) {
    out.append(c == '"' ? 2 : 1, c);
  }
  return out + '"';
}

}  // namespace rollscope
