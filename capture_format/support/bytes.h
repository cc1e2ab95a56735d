// Views of bytes and words, and reads from them that are safe for any offset.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace rollscope {

static_assert(std::endian::native == std::endian::little, "every format that Rollscope reads is little-endian");

using Bytes = std::span<const std::uint8_t>;
using Words = std::span<const std::uint32_t>;

// True if `size` bytes at `offset` lie inside `bytes`. Safe for any values read from a file.
inline bool fits(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

// Reads a possibly unaligned value. Gives zero past the end, so a short record is harmless.
template <typename T>
T loadAt(Bytes bytes, std::uint64_t offset) {
  T value{};
  if (fits(bytes, offset, sizeof(T))) {
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
  }
  return value;
}

// Bits `high` down to `low`, inclusive, as hardware documents write them.
template <typename T>
constexpr T bitsOf(T value, unsigned high, unsigned low) {
  return (value >> low) & (~T{0} >> (sizeof(T) * 8 - 1 - (high - low)));
}

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline Bytes asBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline Bytes asBytes(Words words) { return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()}; }

}  // namespace rollscope
