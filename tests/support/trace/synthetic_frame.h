// Makes up the thread trace of a whole graphics frame.
#pragma once

#include <cstdint>
#include <vector>

#include "tests/support/trace/profile_builder.h"

namespace rollscope::test {

enum class Syncs : std::uint8_t { kNone, kLeading, kFollowing };

// A graphics frame as a GPU might trace it. No real graphics trace could be had, so this follows the
// same reading of the sources as the decoder, and confirms the analysis but not that reading.
struct FrameSpec {
  sqtt::Generation generation = sqtt::Generation::kGfx11;
  std::uint32_t draws = 200;
  std::uint32_t draws_per_context = 1;
  std::uint32_t waves_per_draw = 2;  // on each of two engines, of 64 slots each
  std::uint64_t draw_cycles = 100;
  std::vector<std::uint64_t> banks = {1, 2, 3, 4, 5, 6, 7};
  Syncs syncs = Syncs::kLeading;
  bool reports_context_ends = true;
  bool rewrites_same_value = false;
  bool mistags_writes = false;
  bool waits_for_banks = true;
};

// What the simulated GPU did, in cycles since the first marker.
struct SyntheticFrame {
  static constexpr std::uint64_t kRetireCycles = 6000;
  static constexpr std::uint32_t kDepthControl = 0x200;  // DB_DEPTH_CONTROL, which each context sets
  static constexpr std::uint64_t kPipelineHash = 0xAB;

  ProfileSpec profile;
  std::vector<std::uint64_t> draw_starts;
  std::uint64_t stalls = 0;
  std::uint64_t stall_cycles = 0;
};

SyntheticFrame simulateFrame(const FrameSpec& spec);

}  // namespace rollscope::test
