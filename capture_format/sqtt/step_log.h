// Collects each traced wave's instructions, for the decoders of all generations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::sqtt {

// Holds the steps of all waves in a few large blocks, since filling small pages takes as long as decoding.
class StepStore {
 public:
  explicit StepStore(MemoryAdvice advise) : advise_(advise) {}

  SharedSpan<Step> keep(const std::vector<Step>& steps);

 private:
  MemoryAdvice advise_;
  std::shared_ptr<std::vector<Step>> block_ = std::make_shared<std::vector<Step>>();
};

// What the wave in one slot of the traced unit has issued.
class StepLog {
 public:
  void begin(std::uint64_t now);

  // The wave wants to issue from then on.
  void setReady(std::uint64_t cycles) { ready_ = cycles; }
  // The same, told late: it holds for the instructions that were issued after `cycles`, if there are any.
  void backdateReady(std::uint64_t cycles);

  [[gnu::always_inline]] void add(std::uint64_t now, std::uint8_t kind, std::uint64_t busy) {
    if (in_trap_) [[unlikely]] {
      return;
    }
    const std::uint64_t stall = now - std::min(ready_, now);
    if (now - last_ > Step::kMaxStall) [[unlikely]] {
      broken_ |= now - last_ > Step::kClockMask || stall > Step::kMaxStall;
    }
    steps_.push_back(Step(kind, now, stall, busy));
    last_ = now;
    ready_ = kNotReady;
  }

  // On gfx9 an instruction is issued first, and named by a later token. Gives the oldest that still has no name.
  static constexpr std::uint8_t kUnnamed = 15;
  Step* takeUnnamed();

  void expectTarget() { owed_targets_ += in_trap_ ? 0 : 1; }
  void enterTrap() { in_trap_ = true; }
  void leaveTrap();
  void addTarget(std::uint64_t address, EngineTrace& trace);

  // Steps that got no name are dropped.
  void close(std::uint32_t wave, StepStore& store, EngineTrace& trace);

 private:
  static constexpr std::uint64_t kNotReady = ~std::uint64_t{0};

  std::vector<Step> steps_;
  std::uint64_t ready_ = kNotReady;
  std::uint64_t last_ = 0;
  std::size_t owed_targets_ = 0;
  bool in_trap_ = false;
  bool broken_ = false;
  std::vector<std::uint64_t> targets_;
  std::size_t next_unnamed_ = 0;

  // A target may come after its wave's end.
  std::size_t previous_ = 0;  // into EngineTrace::wave_steps
  std::size_t owed_to_previous_ = 0;
};

}  // namespace rollscope::sqtt
