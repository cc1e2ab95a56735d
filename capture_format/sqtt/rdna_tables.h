// The lengths, kinds and instruction categories of RDNA's tokens, by generation.
#pragma once

#include <array>
#include <cstdint>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::sqtt {

enum class RdnaKind : std::uint8_t {
  // The common kinds: at most 52 bits, with the delta in the first byte.
  kTime,  // and nothing else of use
  kInstruction,
  kWaveStart,
  kWaveEnd,
  kWaveReady,
  kImmediateMask,

  kPadding,
  kWaveStartLong,
  kTimestamp,
  kHeader,
  kMisc,
  kRegister,
  kInitiator,
  kEvent,
  kEventSync,
  kNewPc,
  kSkipped,  // only carries time, but is not common
  kInvalid,
};

// All that a token's first byte decides.
struct alignas(8) RdnaRule {
  RdnaKind kind = RdnaKind::kInvalid;
  std::uint8_t length_bits = 4;
  std::uint8_t delta = 0;       // if the first byte holds all of it
  std::uint8_t slot_shift = 0;  // the op, if there is one, follows the slot's five bits
  std::uint8_t op_mask = 0;
  std::uint8_t late_delta = 0;  // otherwise: the delta's lowest bit [3:0] and its width [7:4]
  std::uint16_t op_base = 0;
};

struct RdnaOp {
  static constexpr std::uint8_t kUncounted = 32;  // added to the slot, it selects a tally that nobody reads
  enum class Effect : std::uint8_t { kNone, kEntersTrap, kLeavesTrap, kRedirects };

  std::uint8_t uncounted = kUncounted;
  Category category = Category::kSalu;
  Effect effect = Effect::kNone;
  std::uint32_t cycles = 1;
};

// Ops 0 to 255 are the hardware's. These stand for the tokens that have no op field.
inline constexpr std::uint16_t kOpValu = 256;
inline constexpr std::uint16_t kOpImmediate = 257;

using RdnaRules = std::array<RdnaRule, 256>;
using RdnaOps = std::array<RdnaOp, 258>;

// Unless steps are kept, the tokens that only they need are passed over.
RdnaRules rdnaRules(Generation generation, bool keep_steps);

// The header token gives the chip's rate for 64-bit floats, on which some ops' cycles depend.
RdnaOps rdnaOps(Generation generation, std::uint64_t header);

}  // namespace rollscope::sqtt
