// The part of the RDNA decoder that follows waves, which can run on a second thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "capture_format/sqtt/rdna_tables.h"
#include "capture_format/sqtt/wave_slots.h"

namespace rollscope::sqtt {

// A wave's start or end, an instruction, or the header that names the traced SIMD.
struct WaveToken {
  std::uint64_t cycles;
  std::uint64_t bits;  // those above the token's own are arbitrary
};

// Follows an RDNA stream's waves, and counts the instructions of those on the traced SIMD.
class RdnaWaves {
 public:
  RdnaWaves(EngineTrace& trace, const RdnaRules& rules, std::uint64_t header, bool keep_steps, MemoryAdvice advise);

  // `share_read` is how much of the stream lies behind them.
  void apply(std::span<const WaveToken> tokens, double share_read);
  void finish(std::uint64_t end_cycles);

 private:
  static constexpr std::uint32_t kSlots = 32;

  // What the wave in one slot of the traced SIMD has issued.
  struct alignas(64) Tally {
    std::array<std::uint32_t, kCategoryCount> instructions{};
    std::uint64_t busy_until = 0;  // 0 before the first instruction
    bool in_trap = false;
  };

  template <bool kKeepSteps>
  void applyEach(std::span<const WaveToken> tokens);
  [[gnu::always_inline]] void logStep(const RdnaOp& op, std::uint32_t slot, std::uint64_t now);
  [[gnu::noinline]] void logRareStep(const RdnaOp& op, std::uint32_t slot, std::uint64_t now);
  [[gnu::always_inline]] void logReady(std::uint64_t mask, std::uint64_t now);
  void credit(SlotKey key);
  void count(const RdnaOp& op, std::uint32_t slot, std::uint64_t now);
  [[gnu::noinline]] void crossTrap(RdnaOp::Effect effect, std::uint32_t slot);
  [[gnu::always_inline]] void startWave(std::uint64_t token, std::uint64_t now);
  [[gnu::always_inline]] void endWave(SlotKey key, std::uint64_t now);
  bool isTraced(SlotKey key) const { return key - key % kSlots == traced_simd_; }

  EngineTrace& trace_;
  RdnaRules rules_;
  RdnaOps ops_;
  bool gfx12_;
  SlotKey traced_simd_ = 0;
  WaveSlots slots_;
  std::array<Tally, kSlots + RdnaOp::kUncounted> tallies_;
  std::array<Tally, kSlots> before_trap_;
  std::vector<StepLog> logs_;  // for each slot, if steps are kept
};

}  // namespace rollscope::sqtt
