// Protobuf's wire format for the structs that are generated from this folder's .proto files. It needs no library at
// run time, so the injected libraries can use it.
//
//   unsigned, bool, enum   uint32, uint64, bool, enum     std::string, SharedBytes   string, bytes
//   signed                 sint32, sint64                 SharedWords                repeated fixed32
//   float, double          float, double                  std::vector<T>             repeated T, packed; no bool
#pragma once

#include <algorithm>
#include <bit>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::rscap {
namespace wire {

template <typename T>
concept Varint = std::is_integral_v<T> || std::is_enum_v<T>;

template <typename T>
concept Message = requires(T message) {
  T::fields(message, [](int, auto&, auto...) {});
};

template <Varint T>
std::uint64_t toWire(T value) {
  if constexpr (std::is_signed_v<T>) {
    return protozero::encode_zigzag64(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <Varint T>
T fromWire(std::uint64_t value) {
  if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(protozero::decode_zigzag64(value));
  } else {
    return static_cast<T>(value);
  }
}

class Encoder {
 public:
  explicit Encoder(std::string& out) : writer_(out) {}

  template <Varint T>
  void operator()(int number, T value) {
    if (value != T{}) {
      writer_.add_uint64(number, toWire(value));
    }
  }
  void operator()(int number, float value) { writer_.add_float(number, value); }
  void operator()(int number, double value) { writer_.add_double(number, value); }
  void operator()(int number, const std::string& text) { addBlob(number, std::span(text)); }

  template <typename T>
  void operator()(int number, const SharedSpan<T>& values) {
    addBlob(number, std::span<const T>(values));
  }

  template <Message T>
  void operator()(int number, const T& message) {
    std::string nested;
    T::fields(message, Encoder(nested));
    writer_.add_bytes(number, nested);
  }

  template <typename T>
  void operator()(int number, const std::vector<T>& values) {
    if constexpr (Varint<T>) {
      std::string packed;
      packed.reserve(values.size());
      for (const T value : values) {
        protozero::add_varint_to_buffer(&packed, toWire(value));
      }
      (*this)(number, packed);
    } else if constexpr (std::is_floating_point_v<T>) {
      addBlob(number, std::span(values));
    } else {
      for (const T& value : values) {
        if constexpr (Message<T>) {
          (*this)(number, value);
        } else {
          writer_.add_bytes(number, value);
        }
      }
    }
  }

  void operator()(int number, std::vector<std::int64_t> values, AsDeltas /*unused*/) {
    for (std::size_t i = values.size(); i > 1; --i) {
      values[i - 1] = static_cast<std::int64_t>(static_cast<std::uint64_t>(values[i - 1]) - values[i - 2]);
    }
    (*this)(number, values);
  }

 private:
  template <typename T>
  void addBlob(int number, std::span<const T> values) {
    if (!values.empty()) {
      writer_.add_bytes(number, reinterpret_cast<const char*>(values.data()), values.size_bytes());
    }
  }

  protozero::pbf_writer writer_;
};

struct TooManyValues : protozero::exception {
  const char* what() const noexcept override { return "over the limit of 16 million values or 4 million messages"; }
};

// Throws protozero::exception on malformed input.
class Decoder {
 public:
  // An empty nested message takes two bytes and far more memory, so their number is capped.
  static constexpr std::size_t kMaxEntries = 1 << 22;

  template <Message T>
  void read(protozero::pbf_reader reader, T& message) {
    while (reader.next()) {
      const auto tag = static_cast<int>(reader.tag());
      bool known = false;
      T::fields(message, [&](int number, auto& value, auto... encoding) {
        if (number == tag) {
          known = true;
          readField(reader, value, encoding...);
        }
      });
      if (!known) {
        ++unknown_fields_;
        reader.skip();
      }
    }
  }

  std::size_t unknownFields() const { return unknown_fields_; }

 private:
  using Reader = protozero::pbf_reader;
  using WireType = protozero::pbf_wire_type;

  static Reader& expect(Reader& reader, WireType type) {
    if (reader.wire_type() != type) {
      throw protozero::unknown_pbf_wire_type_exception();
    }
    return reader;
  }

  static protozero::data_view blob(Reader& reader) { return expect(reader, WireType::length_delimited).get_view(); }

  template <typename T>
  static void appendBlob(Reader& reader, std::vector<T>& values) {
    const auto view = blob(reader);
    const std::size_t old_size = values.size();
    values.resize(old_size + view.size() / sizeof(T));
    std::copy_n(view.data(), view.size() / sizeof(T) * sizeof(T), reinterpret_cast<char*>(values.data() + old_size));
  }

  // Each ends in a byte whose top bit is clear; those are counted eight bytes at a time.
  static std::size_t countVarints(Bytes bytes) {
    constexpr std::uint64_t kLowBits = 0x0101010101010101;
    std::size_t count = 0;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
      count += ((~loadAt<std::uint64_t>(bytes, 0) >> 7) & kLowBits) * kLowBits >> 56;
    }
    return count + std::count_if(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte < 0x80; });
  }

  // Lengths of up to three bytes come in no order, so they are told apart without a branch.
  static std::uint64_t takeVarint(const char*& at, const char* end) {
    const auto word = loadAt<std::uint32_t>(asBytes(std::string_view(at, end - at)), 0);
    const std::uint32_t stops = ~word & 0x808080;
    if (end - at < 4 || stops == 0) [[unlikely]] {
      return protozero::decode_varint(&at, end);
    }
    at += std::countr_zero(stops) / 8 + 1;
    const std::uint32_t bytes = word & (stops ^ (stops - 1));
    return (bytes & 0x7F) | (bytes >> 1 & 0x3F80) | (bytes >> 2 & 0x1FC000);
  }

  template <Varint T>
  static void appendVarints(Reader& reader, std::vector<T>& values) {
    const auto view = blob(reader);
    const char* at = view.data();
    const char* const end = at + view.size();
    const std::size_t count = countVarints(asBytes(std::string_view(at, view.size())));
    const std::size_t old_size = values.size();
    if (old_size + count > 4 * kMaxEntries) {
      throw TooManyValues();
    }
    values.resize(old_size + count);
    T* const out = values.data() + old_size;
    if (count == view.size()) {
      std::transform(at, end, out, [](char byte) { return fromWire<T>(static_cast<std::uint8_t>(byte)); });
    } else {
      std::generate_n(out, count, [&] { return fromWire<T>(takeVarint(at, end)); });
    }
  }

  template <Varint T>
  void readField(Reader& reader, T& value) {
    value = fromWire<T>(expect(reader, WireType::varint).get_uint64());
  }
  static void readField(Reader& reader, float& value) { value = expect(reader, WireType::fixed32).get_float(); }
  static void readField(Reader& reader, double& value) { value = expect(reader, WireType::fixed64).get_double(); }
  static void readField(Reader& reader, std::string& text) { text = blob(reader).to_string(); }

  template <typename T>
  void readField(Reader& reader, SharedSpan<T>& span) {
    std::vector<T> values;
    appendBlob(reader, values);
    span = SharedSpan<T>(std::move(values));
  }

  template <Message T>
  void readField(Reader& reader, T& message) {
    read(Reader(blob(reader)), message);
  }

  template <typename T>
  void readField(Reader& reader, std::vector<T>& values) {
    if constexpr (Varint<T>) {
      appendVarints(reader, values);
    } else if constexpr (std::is_floating_point_v<T>) {
      appendBlob(reader, values);
    } else {
      if (++entries_ > kMaxEntries) {
        throw TooManyValues();
      }
      readField(reader, values.emplace_back());
    }
  }

  static void readField(Reader& reader, std::vector<std::int64_t>& values, AsDeltas /*unused*/) {
    const std::size_t first = std::max<std::size_t>(values.size(), 1);
    appendVarints(reader, values);
    for (std::size_t i = first; i < values.size(); ++i) {
      values[i] = static_cast<std::int64_t>(static_cast<std::uint64_t>(values[i]) + values[i - 1]);
    }
  }

  std::size_t unknown_fields_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace wire

template <wire::Message T>
std::string encode(const T& message) {
  std::string out;
  T::fields(message, wire::Encoder(out));
  return out;
}

// Adds the number of fields that it skipped to `unknown_fields`.
template <wire::Message T>
Result<T> decode(Bytes bytes, std::size_t* unknown_fields = nullptr) {
  T message;
  wire::Decoder decoder;
  try {
    decoder.read(protozero::pbf_reader(asText(bytes).data(), bytes.size()), message);
  } catch (const wire::TooManyValues& error) {
    return fail(std::string("its contents are ") + error.what());
  } catch (const protozero::exception& error) {
    return fail(std::string("its contents are malformed (") + error.what() + ")");
  }
  if (unknown_fields != nullptr) {
    *unknown_fields += decoder.unknownFields();
  }
  return message;
}

template <wire::Message T>
Extension makeExtension(const T& message) {
  return {T::kType, shareBytes(encode(message))};
}

}  // namespace rollscope::rscap
