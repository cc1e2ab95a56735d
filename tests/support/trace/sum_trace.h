// Makes up gfx10 traces of tests/fixtures/code/sum.cl, which adds up a column in a loop and then meets a barrier.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/support/trace/stream_builder.h"

namespace rollscope::test {

inline constexpr std::uint64_t kSumLoadAddress = 0x7F0000004000;
inline constexpr std::uint64_t kSumEntry = 0x1600;

// Each instruction issues 2 cycles after the one before, but for the waits. A wave ends 2 cycles after its last.
struct SumSpec {
  std::uint64_t waves = 3;
  std::uint64_t turns = 4;            // of the first wave; each further one takes one more
  std::uint64_t memory_cycles = 100;  // in each turn
  std::uint64_t barrier_cycles = 10;
  std::uint64_t wave_spacing = 1;  // between their starts, from cycle 100
  std::uint64_t entry = kSumLoadAddress + kSumEntry;
  std::optional<std::size_t> dropped;  // this token of the first wave
};

StreamBuilder sumTrace(const SumSpec& spec = {});

// Starts a kernel at `entry` on the first compute queue.
void dispatchAt(StreamBuilder& stream, std::uint64_t entry);
// One token, by letter: I(mmediate), S(calar), M (scalar memory), V(ector), G(lobal), L(DS), B(arrier), J(ump),
// N(ext), C(all) or X (a message).
void addToken(StreamBuilder& stream, std::uint64_t slot, char letter);

}  // namespace rollscope::test
