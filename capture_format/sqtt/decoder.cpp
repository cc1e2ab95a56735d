#include "capture_format/sqtt/decoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/sqtt/gfx9_decoder.h"
#include "capture_format/sqtt/rdna_decoder.h"

namespace rollscope::sqtt {
namespace {

constexpr std::size_t kHeaderBytes = 8;
constexpr std::uint64_t kHeaderPrefix = 0x11;
constexpr std::uint64_t kNewestKnownVersion = 5;

// The tool that captured the stream adds this; the hardware does not.
bool isGfx9Header(std::uint64_t word) {
  const std::uint64_t family = bitsOf(word, 15, 13);
  return (bitsOf(word, 12, 0) == 0 || bitsOf(word, 12, 0) == kHeaderPrefix) && family >= 4 && family <= 6;
}

bool isRdnaHeader(std::uint64_t word) { return bitsOf(word, 6, 0) == kHeaderPrefix; }

Generation rdnaGeneration(std::uint64_t version) {
  switch (version) {
    case 1:
    case 2:
      return Generation::kGfx10;
    case 3:
      return Generation::kGfx11;
    case 4:
      return Generation::kGfx12;
    default:
      return Generation::kUnknown;
  }
}

}  // namespace

bool looksLikeStream(Bytes bytes) {
  const auto word = loadAt<std::uint64_t>(bytes, 0);
  const std::uint64_t version = bitsOf(word, 12, 7);
  return isGfx9Header(word) || (isRdnaHeader(word) && version >= 1 && version <= kNewestKnownVersion);
}

Result<EngineTrace> decodeStream(Bytes bytes, const StreamHint& hint, const DecodeHooks& hooks) {
  if (bytes.size() > kMaxStreamBytes) {
    return fail(fmt::format("the thread trace has {} bytes; the limit is {}", bytes.size(), kMaxStreamBytes));
  }
  if (hint.generation != Generation::kUnknown &&
      std::all_of(bytes.begin(), bytes.end(), [](auto b) { return b == 0; })) {
    return EngineTrace{.generation = hint.generation};
  }
  if (bytes.size() < kHeaderBytes) {
    return fail(fmt::format("it is cut short at byte {}, inside its header", bytes.size()));
  }
  const auto word = loadAt<std::uint64_t>(bytes, 0);
  if (isGfx9Header(word)) {
    return decodeGfx9(bytes, kHeaderBytes, bitsOf(word, 24, 20), hint.keep_steps, hooks);
  }
  if (hint.generation == Generation::kGfx9) {
    return decodeGfx9(bytes, 0, hint.traced_cu, hint.keep_steps, hooks);
  }
  if (!isRdnaHeader(word)) {
    return fail(std::all_of(bytes.begin(), bytes.end(), [](auto b) { return b == 0; })
                    ? "it is empty: it holds nothing but zeros"
                    : "it does not start with a header token");
  }
  const std::uint64_t version = bitsOf(word, 12, 7);
  const Generation generation = rdnaGeneration(version);
  if (generation == Generation::kUnknown) {
    return fail(fmt::format(
        "the thread trace has token version {}; versions 1 to 4 (gfx10 to gfx12) and gfx9 can be read", version));
  }
  return decodeRdna(bytes, generation, hint.keep_steps, hooks);
}

}  // namespace rollscope::sqtt
