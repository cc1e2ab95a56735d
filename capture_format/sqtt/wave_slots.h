// Builds waves from their start and end tokens, for the decoders of all generations.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/sqtt/step_log.h"

namespace rollscope::sqtt {

// A hardware slot: shader array [11], compute unit [10:7], SIMD [6:5] and slot [4:0].
using SlotKey = std::uint32_t;

constexpr SlotKey slotKey(std::uint64_t array, std::uint64_t unit, std::uint64_t simd, std::uint64_t slot) {
  return static_cast<SlotKey>(array << 11 | unit << 7 | simd << 5 | slot);
}

// Pairs the starts and ends of waves by the slot in which they run.
class WaveSlots {
 public:
  WaveSlots(EngineTrace& trace, MemoryAdvice advise) : trace_(trace), advise_(advise), steps_(advise) {}

  bool isOpen(SlotKey key) const { return open_[key] < kFree; }

  // For up to `count` more waves. It grows at once to what the whole stream seems to need: each
  // doubling would copy all waves, and hold them twice.
  void makeRoom(std::size_t count, double share_read);

  // A wave still in the slot has lost its end token, and is left without an end.
  [[gnu::always_inline]] void start(SlotKey key, std::uint64_t cycles, std::uint8_t source, std::uint8_t lanes) {
    if (isOpen(key)) [[unlikely]] {
      waves_[open_[key]].end_cycles = cycles;
    }
    open_[key] = started_++;
    waves_.emplace_back() = waveIn(key, cycles, source, lanes, true);
  }

  void end(SlotKey key, std::uint64_t cycles) {
    Wave& wave = isOpen(key) ? waves_[std::exchange(open_[key], kFree)] : addUnstarted(key);
    wave.end_cycles = last_end_ = cycles;
    wave.has_end = 1;
  }

  // Credits instructions to the slot's open wave.
  void credit(SlotKey key, const std::array<std::uint32_t, kCategoryCount>& instructions);

  // Likewise its steps.
  void credit(SlotKey key, StepLog& log) {
    if (isOpen(key)) {
      log.close(open_[key], steps_, trace_);
    }
  }

  // Settles the waves that either end of the stream cuts, and sorts the trace.
  void finish(std::uint64_t end_cycles);

 private:
  static constexpr std::uint32_t kFree = 0xFFFFFFFE;
  static constexpr std::uint32_t kNeverUsed = 0xFFFFFFFF;

  Wave& addUnstarted(SlotKey key);

  // All fields are given at once, since changing one that was just written stalls the processor.
  static Wave waveIn(SlotKey key, std::uint64_t cycles = 0, std::uint8_t source = 0, std::uint8_t lanes = 0,
                     bool has_start = false) {
    return {.start_cycles = cycles,
            .cu = static_cast<std::uint8_t>((key >> 11) * 128 + (key >> 7 & 15)),
            .source = source,
            .simd = static_cast<std::uint16_t>(key >> 5 & 3),
            .slot = static_cast<std::uint16_t>(key & 31),
            .lanes = lanes,
            .has_start = has_start};
  }

  EngineTrace& trace_;
  MemoryAdvice advise_;
  std::vector<std::uint32_t> open_ = std::vector<std::uint32_t>(slotKey(2, 0, 0, 0), kNeverUsed);  // into `waves_`
  std::vector<Wave> waves_;
  std::uint64_t last_end_ = 0;
  std::vector<Wave> unstarted_;
  std::uint32_t started_ = 0;
  StepStore steps_;
};

}  // namespace rollscope::sqtt
