#include "capture_format/sqtt/rdna_waves.h"

#include <bit>

#include "capture_format/support/bytes.h"

namespace rollscope::sqtt {

RdnaWaves::RdnaWaves(EngineTrace& trace, const RdnaRules& rules, std::uint64_t header, bool keep_steps,
                     MemoryAdvice advise)
    : trace_(trace),
      rules_(rules),
      ops_(rdnaOps(trace.generation, header)),
      gfx12_(trace.generation == Generation::kGfx12),
      slots_(trace, advise),
      logs_(keep_steps ? kSlots : 0) {}

inline void RdnaWaves::logStep(const RdnaOp& op, std::uint32_t slot, std::uint64_t now) {
  if (op.effect != RdnaOp::Effect::kNone) [[unlikely]] {
    logRareStep(op, slot, now);
  } else if (op.uncounted == 0) [[likely]] {
    logs_[slot].add(now, static_cast<std::uint8_t>(op.category), op.cycles);
  }
}

void RdnaWaves::logRareStep(const RdnaOp& op, std::uint32_t slot, std::uint64_t now) {
  StepLog& log = logs_[slot];
  if (op.effect == RdnaOp::Effect::kEntersTrap) {
    log.enterTrap();
  } else if (op.effect == RdnaOp::Effect::kLeavesTrap) {
    log.leaveTrap();
  } else {
    log.add(now, Step::kIndirectJump, op.cycles);
    log.expectTarget();
  }
}

// gfx11 tells it a cycle late.
inline void RdnaWaves::logReady(std::uint64_t mask, std::uint64_t now) {
  for (; mask != 0; mask &= mask - 1) {
    StepLog& log = logs_[std::countr_zero(mask)];
    if (trace_.generation == Generation::kGfx11) {
      log.backdateReady(now - 1);
    } else {
      log.setReady(now);
    }
  }
}

void RdnaWaves::credit(SlotKey key) {
  slots_.credit(key, tallies_[key % kSlots].instructions);
  if (!logs_.empty()) {
    slots_.credit(key, logs_[key % kSlots]);
  }
}

inline void RdnaWaves::count(const RdnaOp& op, std::uint32_t slot, std::uint64_t now) {
  Tally& tally = tallies_[slot + op.uncounted];
  ++tally.instructions[static_cast<std::size_t>(op.category)];
  tally.busy_until = now + op.cycles;
}

// The trap handler's instructions are not the wave's own, so its return takes them back.
void RdnaWaves::crossTrap(RdnaOp::Effect effect, std::uint32_t slot) {
  Tally& tally = tallies_[slot];
  if (effect == RdnaOp::Effect::kEntersTrap && !tally.in_trap) {
    before_trap_[slot] = tally;
    tally.in_trap = true;
  } else if (effect == RdnaOp::Effect::kLeavesTrap && tally.in_trap) {
    tally = before_trap_[slot];
  }
}

inline void RdnaWaves::startWave(std::uint64_t token, std::uint64_t now) {
  const SlotKey key = slotKey(bitsOf(token, 7, 7), bitsOf(token, gfx12_ ? 13 : 12, 10), bitsOf(token, 9, 8),
                              gfx12_ ? bitsOf(token, 19, 15) : bitsOf(token, 17, 13));
  // 96 and up count the lanes of a wave32. The values just above 64 report a context switch.
  const std::uint64_t code = bitsOf(token, 31, 25);
  std::uint64_t lanes = code >= 96 ? code - 95 : code;
  if (code > 64 && code < 96) [[unlikely]] {
    const bool saved = code == 66 || code == 67 || code == 70 || code == 71;
    if (saved && slots_.isOpen(key)) {
      endWave(key, now);
    }
    if (saved || (code > 75 && code < 90)) {
      return;
    }
    lanes = 0;
  }
  if (isTraced(key)) {
    credit(key);
    tallies_[key % kSlots] = {};
    if (!logs_.empty()) {
      logs_[key % kSlots].begin(now);
    }
  }
  slots_.start(key, now, gfx12_ ? bitsOf(token, 24, 20) : bitsOf(token, 24, 18), lanes);
}

inline void RdnaWaves::endWave(SlotKey key, std::uint64_t now) {
  if (isTraced(key)) {
    Tally& tally = tallies_[key % kSlots];
    // s_endpgm leaves no token; the time left after the last instruction shows that it ran.
    if (tally.busy_until != 0 && tally.busy_until < now) {
      ++tally.instructions[static_cast<std::size_t>(Category::kMessage)];
    }
    credit(key);
  }
  slots_.end(key, now);
}

template <bool kKeepSteps>
void RdnaWaves::applyEach(std::span<const WaveToken> tokens) {
  for (const auto [now, token] : tokens) {
    const RdnaRule& rule = rules_[token & 0xFF];
    if (rule.kind == RdnaKind::kInstruction) {
      const auto fields = static_cast<std::uint32_t>(token) >> rule.slot_shift;
      const RdnaOp& op = ops_[rule.op_base + (fields >> 5 & rule.op_mask)];
      count(op, fields % kSlots, now);
      if constexpr (kKeepSteps) {
        logStep(op, fields % kSlots, now);
      }
      if (op.effect != RdnaOp::Effect::kNone) [[unlikely]] {
        crossTrap(op.effect, fields % kSlots);
      }
    } else if (kKeepSteps && rule.kind == RdnaKind::kWaveReady) {
      logReady(bitsOf(token, 23, 8), now);
    } else if (rule.kind == RdnaKind::kWaveEnd) {
      endWave(slotKey(bitsOf(token, 8, 8), bitsOf(token, gfx12_ ? 14 : 13, 11), bitsOf(token, 10, 9),
                      bitsOf(token, 19, 15)),
              now);
    } else if (rule.kind == RdnaKind::kImmediateMask) {
      for (std::uint64_t mask = bitsOf(token, 23, 8); mask != 0; mask &= mask - 1) {
        count(ops_[kOpImmediate], std::countr_zero(mask), now);
        if constexpr (kKeepSteps) {
          logStep(ops_[kOpImmediate], std::countr_zero(mask), now);
        }
      }
    } else if (kKeepSteps && rule.kind == RdnaKind::kNewPc) {
      logs_[bitsOf(token, 15, 11)].addTarget(4 * bitsOf(token, 61, 16), trace_);
    } else if (rule.kind == RdnaKind::kHeader) {
      traced_simd_ = slotKey(bitsOf(token, 19, 19), bitsOf(token, 17, 15), bitsOf(token, 14, 13), 0);
    } else {
      startWave(token, now);
    }
  }
}

void RdnaWaves::apply(std::span<const WaveToken> tokens, double share_read) {
  slots_.makeRoom(tokens.size(), share_read);
  if (logs_.empty()) {
    applyEach<false>(tokens);
  } else {
    applyEach<true>(tokens);
  }
}

void RdnaWaves::finish(std::uint64_t end_cycles) {
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    credit(traced_simd_ | slot);
  }
  slots_.finish(end_cycles);
}

}  // namespace rollscope::sqtt
