// A decoded hardware trace, with what its file says of the GPU.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"
#include "core/base/scale.h"
#include "core/model/clock_map.h"
#include "core/model/fact.h"

namespace rollscope {
namespace code {
struct CodeObject;
}

namespace trace {

enum class Alignment : std::uint8_t {
  kNone,      // its cycles are taken as they are
  kSamples,   // by its readings of the reference clock
  kCommands,  // by the draws and dispatches that it and another engine both saw
};

struct Engine {
  std::uint32_t frame = 0;
  std::uint32_t shader_engine = 0;
  std::uint32_t wave_slots = 0;
  sqtt::EngineTrace stream;  // each wave's `event` is an EventIndex; tokens are dropped once read
  ClockMap clock;
  Alignment alignment = Alignment::kNone;
  timeline::TimeRange frame_extent;

  // A wave that began before the trace is taken to start with its frame.
  std::int64_t timeOf(std::uint64_t cycles) const { return std::max(clock.timeOf(cycles), frame_extent.begin); }
  timeline::TimeRange rangeOf(const sqtt::Wave& wave) const {
    return {timeOf(wave.start_cycles), timeOf(wave.end_cycles)};
  }
};

// An event as its waves show it.
struct EventWork {
  std::int64_t issue = 0;    // when the command processor reached it
  timeline::TimeRange work;  // first wave's start to last wave's end; for a barrier, the wait
  std::uint64_t waves = 0;
  double wave_time = 0;  // the sum of their lives
  std::uint8_t queue = 0;
  std::uint8_t bank = 0;            // 0 for all but draws
  std::uint64_t entry_address = 0;  // of a dispatch's kernel
  std::uint64_t api_hash = 0;       // of the bound pipeline, if a marker gave it
};

// A code object, and what tells which waves ran it.
struct LoadedCode {
  std::shared_ptr<const code::CodeObject> object;
  std::string name;                      // of its file or its pipeline
  std::optional<std::uint32_t> frame;    // whose .rgp file holds it; none if it is a file of its own
  std::vector<std::uint64_t> addresses;  // at which it was loaded, if the trace says
  std::vector<std::uint64_t> api_hashes;
};

// One way in which the context IDs in a trace must agree with the rest of it.
struct ContextCheck {
  std::uint64_t tried = 0;
  std::uint64_t failed = 0;
  EventIndex first_failure = 0;

  void add(bool holds, EventIndex event) {
    ++tried;
    if (!holds && failed++ == 0) {
      first_failure = event;
    }
  }
};

// How the fields of graphics tokens are read is unconfirmed on real data, so every load tests it.
struct ContextChecks {
  ContextCheck write_ids;   // the writes before a draw carry its context ID
  ContextCheck bank_reuse;  // a bank is rewritten only after its waves have ended

  std::uint64_t failures() const { return write_ids.failed + bank_reuse.failed; }
};

}  // namespace trace

// What a hardware trace holds beyond its blocks. Times are in cycles of `clock`, as in their schedules.
struct ThreadTrace {
  Clock clock;
  bool clock_measured = false;  // else cycles are measured, but their length is assumed
  std::int64_t end = 0;
  std::vector<trace::Engine> engines;
  std::vector<trace::EventWork> events;  // by EventIndex
  std::vector<trace::LoadedCode> code;
  trace::ContextChecks checks;
  std::uint32_t banks_used = 0;
  std::uint64_t graphics_waves = 0;     // those that belong to a draw
  std::uint64_t approximate_waves = 0;  // of those, given to the latest draw for want of boundaries
  Fact::Group system;                   // groups of what the file says about the GPU, the host and itself

  // If not, nothing is known of what ran.
  bool decoded() const { return engines.empty() || engines.front().stream.generation != sqtt::Generation::kGfx8; }
  std::uint64_t waveCount() const;
  std::array<std::uint64_t, sqtt::kCategoryCount> instructionTotals() const;
};

}  // namespace rollscope
