// The counters through which a wave waits for memory: a memory instruction raises one until it is done, and a wait
// holds the wave until no more than a given number are left.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "capture_format/code_object/instruction.h"

namespace rollscope::code {

// As gfx12 has them. Before it, kLoad also counts samples and rays, kLds counts scalar memory, and on gfx9 kLoad counts
// stores.
enum class Counter : std::uint8_t { kLoad, kStore, kSample, kRay, kLds, kScalar };
inline constexpr std::size_t kCounterCount = 6;

// The one that an instruction raises, if any. `code` starts with it.
std::optional<Counter> raisedCounter(Bytes code, Class type, sqtt::Generation generation);

// For an instruction of Class::kWait: how many may be left on each counter that it waits for.
using WaitLimits = std::array<std::optional<std::uint32_t>, kCounterCount>;
WaitLimits waitLimits(Bytes code, sqtt::Generation generation);

}  // namespace rollscope::code
