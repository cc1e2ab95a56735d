#include "capture_format/code_object/counters.h"

namespace rollscope::code {
namespace {

using sqtt::Generation;

Counter storeIf(bool is_store) { return is_store ? Counter::kStore : Counter::kLoad; }

// Buffer, flat, global and scratch instructions share their numbers. An atomic is a load if it returns a value.
Counter bufferCounter(std::uint32_t op, bool returns, Generation generation) {
  if (generation == Generation::kGfx10) {
    return storeIf(op >= 48 && op < 112 ? !returns : op / 4 == 1 || op / 8 == 3 || op == 39 || op / 4 == 33);
  }
  const bool writes_back = generation == Generation::kGfx12 && (op == 44 || op == 79);
  const bool stores = op < 16 ? (op & 4) != 0 : (op >= 24 && op <= 29) || op == 36 || op == 37 || op == 39 || op == 41;
  return storeIf(writes_back || (op >= 51 ? !returns : stores));
}

Counter imageCounter(std::uint32_t op, bool returns, Generation generation) {
  const bool gfx10 = generation == Generation::kGfx10;
  const bool is_atomic = gfx10 ? op >= 15 && op <= 31 : op >= 10 && op <= 22;
  return storeIf(is_atomic ? !returns : op - (gfx10 ? 8 : 6) < 4);
}

Counter vectorMemoryCounter(std::uint32_t word, std::uint32_t second, Generation generation) {
  const std::uint32_t format = bitsOf(word, 31, 26);
  if (generation == Generation::kGfx12) {
    const std::uint32_t op = bitsOf(word, 21, 14);
    const bool returns = bitsOf(second, 20, 20) != 0;
    if (format == 0x39 || format == 0x34) {
      return format == 0x39                                   ? Counter::kSample
             : op == 25 || op == 26 || op == 128 || op == 129 ? Counter::kRay
                                                              : imageCounter(op, returns, generation);
    }
    return bufferCounter(format == 0x31 && op >= 128 && op < 144 ? op - 128 : op, returns, generation);
  }
  const bool gfx10 = generation == Generation::kGfx10;
  const std::uint32_t op = bitsOf(word, format == 0x37 ? 24 : 25, 18);
  const unsigned returns_bit = !gfx10 || format == 0x38 ? 14 : format == 0x37 ? 16 : 13;
  const bool returns = bitsOf(word, returns_bit, returns_bit) != 0;
  return format == 0x3A   ? storeIf((word >> (gfx10 ? 18 : 17) & 1) != 0)
         : format == 0x3C ? imageCounter(gfx10 ? op & 127 : op, returns, generation)
                          : bufferCounter(op, returns, generation);
}

}  // namespace

std::optional<Counter> raisedCounter(Bytes code, Class type, Generation generation) {
  switch (type) {
    case Class::kVectorMemory:
      return generation == Generation::kGfx9
                 ? Counter::kLoad
                 : vectorMemoryCounter(loadAt<std::uint32_t>(code, 0), loadAt<std::uint32_t>(code, 4), generation);
    case Class::kScalarMemory:
      return generation == Generation::kGfx12 ? Counter::kScalar : Counter::kLds;
    case Class::kLds:  // but for the reading of a pixel's inputs, which counts with exports
      return loadAt<std::uint8_t>(code, 3) != 0xCE ? std::optional(Counter::kLds) : std::nullopt;
    default:
      return std::nullopt;
  }
}

WaitLimits waitLimits(Bytes code, Generation generation) {
  using enum Counter;
  const auto word = loadAt<std::uint32_t>(code, 0);
  WaitLimits limits;
  // A field of all ones does not wait.
  const auto limit = [&](Counter counter, std::uint32_t value, std::uint32_t none = 63) {
    limits[static_cast<std::size_t>(counter)] = value != none ? std::optional(value) : std::nullopt;
  };
  const std::uint32_t op = bitsOf(word, 22, 16);
  const std::uint32_t low = bitsOf(word, 5, 0);
  if (bitsOf(word, 31, 23) != 0x17F) {  // with a register operand: stores, loads, exports, LDS
    const std::uint32_t which = bitsOf(word, 27, 23) - (generation == Generation::kGfx10 ? 23 : 24);
    if (which != 2) {
      limit(which == 0 ? kStore : which == 1 ? kLoad : kLds, low);
    }
  } else if (generation == Generation::kGfx9 || generation == Generation::kGfx10) {
    const bool gfx9 = generation == Generation::kGfx9;
    limit(kLoad, bitsOf(word, 3, 0) | bitsOf(word, 15, 14) << 4);
    limit(kLds, bitsOf(word, gfx9 ? 11 : 13, 8), gfx9 ? 15 : 63);
  } else if (op == 9) {
    limit(kLoad, bitsOf(word, 15, 10));
    limit(kLds, bitsOf(word, 9, 4));
  } else if (op == 10) {
    limits.fill(0);
  } else if (op == 72 || op == 73) {
    limit(op == 72 ? kLoad : kStore, bitsOf(word, 13, 8));
    limit(kLds, low);
  } else if (op >= 64 && op <= 67) {
    limit(static_cast<Counter>(op - 64), low);
  } else if (op == 70 || op == 71) {
    limit(op == 70 ? kLds : kScalar, low);
  }
  return limits;
}

}  // namespace rollscope::code
