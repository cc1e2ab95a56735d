// Decodes one shader engine's thread trace, of any generation that is known.
#pragma once

#include <cstdint>
#include <functional>

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::sqtt {

// A hardware trace buffer is at most 4 GiB, which also keeps a wave's index within 32 bits.
inline constexpr std::uint64_t kMaxStreamBytes = std::uint64_t{1} << 32;

// No real trace lasts this long (over 12 hours), so a token that takes the clock further is damage.
inline constexpr std::uint64_t kMaxCycles = std::uint64_t{1} << 47;

// What is known of a stream from outside. A gfx9 stream has no header from the hardware and needs it.
struct StreamHint {
  Generation generation = Generation::kUnknown;
  std::uint32_t traced_cu = 0;
  bool keep_steps = false;  // there is code to lay them over
};

inline constexpr std::uint64_t kProgressStepBytes = 1 << 20;

struct DecodeHooks {
  MemoryAdvice advise = nullptr;
  // Called after each further kProgressStepBytes. If it gives false, the stream is taken to end there.
  std::function<bool()> proceed = [] { return true; };
  bool has_spare_core = false;  // for a second thread, which changes nothing in the result
};

// Makes a decoder's calls to DecodeHooks::proceed.
struct ProgressSteps {
  const DecodeHooks& hooks;
  std::uint64_t next = kProgressStepBytes;

  bool reach(std::uint64_t offset) {
    if (offset < next) [[likely]] {
      return true;
    }
    next += kProgressStepBytes;
    return hooks.proceed();
  }
};

// True if `bytes` open with a thread trace's header, be it of a generation that cannot be decoded.
bool looksLikeStream(Bytes bytes);

// Decodes one shader engine's stream. Damage is counted in the result, and decoding goes on. A last
// token that is cut short is normal.
Result<EngineTrace> decodeStream(Bytes bytes, const StreamHint& hint = {}, const DecodeHooks& hooks = {});

}  // namespace rollscope::sqtt
