#include "core/model/safe_text.h"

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

std::string oneLine(std::string_view text) {
  std::string out = validUtf8(std::string(text));
  for (std::size_t i = 0; i < out.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(out[i]);
    if (byte < 0x20 || byte == 0x7F) {
      out[i] = ' ';
    } else if (byte == 0xC2 && static_cast<std::uint8_t>(out[i + 1]) < 0xA0) {  // U+0080 to U+009F
      out[i] = out[i + 1] = ' ';
    }
  }
  return out;
}

std::string escapeHtml(std::string_view text) {
  std::string out;
  for (const char c : validUtf8(std::string(text))) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      out += "&#" + std::to_string(c) + ";";
    } else {
      out += c == '\0' ? ' ' : c;
    }
  }
  return out;
}

std::string csvCell(std::string_view text) {
  const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  if (!formula && text.find_first_of(",;\"\r\n\t") == std::string_view::npos) {
    return std::string(text);
  }
  std::string out = formula ? "\"'" : "\"";
  for (const char c : text) {
    out.append(c == '"' ? 2 : 1, c);
  }
  return out + '"';
}

}  // namespace rollscope
