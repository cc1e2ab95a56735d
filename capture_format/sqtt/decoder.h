#pragma once

#include <cstdint>

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::sqtt {

// A hardware trace buffer is at most 4 GiB, which also keeps a wave's index within 32 bits.
inline constexpr std::uint64_t kMaxStreamBytes = std::uint64_t{1} << 32;

// No real trace lasts this long (over a month), so a token that takes the clock further is damage.
inline constexpr std::uint64_t kMaxCycles = std::uint64_t{1} << 54;

// What a container says of a stream. A gfx9 stream has no header from the hardware and needs it.
struct StreamHint {
  Generation generation = Generation::kUnknown;
  std::uint32_t traced_cu = 0;
};

// True if `bytes` open with a thread trace's header, be it of a generation that cannot be decoded.
bool looksLikeStream(Bytes bytes);

// Decodes one shader engine's stream. Damage is counted in the result, and decoding goes on. A last
// token that is cut short is normal.
Result<EngineTrace> decodeStream(Bytes bytes, const StreamHint& hint = {}, MemoryAdvice advise = nullptr);

}  // namespace rollscope::sqtt
