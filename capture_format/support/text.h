// ASCII text handling that does not depend on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace rollscope {

inline std::string lowerCase(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
  }
  return out;
}

inline std::string upperCase(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c;
  }
  return out;
}

constexpr bool isAlphanumeric(char c) { return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// What follows the first `mark`; empty if there is none.
inline std::string_view textAfter(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

// Removes from `text`, and returns, what lies before the first `separator`; the separator goes too.
inline std::string_view takeUntil(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return taken;
}

// The integer that `text` starts with.
template <typename T>
std::optional<T> leadingInteger(std::string_view text, int base = 10) {
  T value{};
  const bool found = std::from_chars(text.data(), text.data() + text.size(), value, base).ec == std::errc();
  return found ? std::optional(value) : std::nullopt;
}

// The whole of `text` as an integer.
template <typename T>
std::optional<T> parseInteger(std::string_view text, int base = 10) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace rollscope
