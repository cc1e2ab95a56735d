// When the events of a block ran and stalled.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/units.h"

namespace rollscope {

// An event's number in its capture, counted from 0 over all blocks.
using EventIndex = std::uint64_t;

// The command processor waited for a free bank before it could issue `event`.
struct Stall {
  std::int64_t start = 0;
  std::int64_t end = 0;
  EventIndex event = 0;
  EventIndex blocker = 0;  // the last draw of the context that held the bank
  std::int64_t idle = 0;   // the part of the wait in which the GPU had too little to do
};

// A context holds its bank from `open` until its last draw retires.
struct ContextSpan {
  std::int64_t open = 0;
  std::int64_t retire = 0;
  std::uint8_t bank = 0;
};

struct RunTotals {
  std::int64_t total_cycles = 0;
  std::uint64_t stalls = 0;
  std::int64_t stall_cycles = 0;
  std::int64_t lost_cycles = 0;

  RunTotals& operator+=(const RunTotals& other) {
    total_cycles += other.total_cycles;
    stalls += other.stalls;
    stall_cycles += other.stall_cycles;
    lost_cycles += other.lost_cycles;
    return *this;
  }
  bool operator==(const RunTotals&) const = default;
};

// When one block's events run, and in which contexts: from the stall model, or from a hardware trace.
// Times are shader cycles from the start of the capture; the model lays frames end to end.
struct Schedule {
  Basis basis = Basis::kModelled;  // of times and banks; stalls are always modelled
  Clock clock;
  bool stalls_known = true;  // else a trace leaves them in doubt, and `stalls` and `totals` hold none

  // A row per event. A barrier spans the command processor's wait. Bank 0 is for all but draws.
  std::vector<std::int64_t> start;
  std::vector<std::int64_t> end;
  std::vector<std::uint8_t> bank;

  std::vector<Stall> stalls;          // by event
  std::vector<ContextSpan> contexts;  // those that close in this block, in order
  RunTotals totals;                   // what this block adds to its frame's

  // Null if the event did not stall.
  const Stall* stallOf(EventIndex event) const;
};

}  // namespace rollscope
