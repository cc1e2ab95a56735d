// Instruction timing: what a trace's waves spent on each instruction of their code.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/analysis/instructions/walk.h"

namespace rollscope::isa {

// Sums over waves, in cycles.
struct LineTimes {
  std::int64_t hits = 0;
  std::int64_t taken = 0;
  std::int64_t gap = 0;
  std::int64_t latency = 0;
  std::int64_t stall = 0;
  std::int64_t idle = 0;
  std::int64_t time = 0;  // its gap, but with a barrier's wait on the barrier
};

// Adds a visit to the times of a program's lines, or with a `sign` of -1 takes it back.
[[gnu::always_inline]] inline void addVisit(const Visit& visit, std::vector<LineTimes>& times, std::int64_t sign = 1) {
  LineTimes& line = times[visit.line];
  line.hits += sign;
  line.taken += visit.taken ? sign : 0;
  line.gap += sign * visit.gap;
  line.latency += sign * visit.latency;
  line.stall += sign * visit.stall;
  line.idle += sign * visit.idle;
  line.time += sign * (visit.gap - visit.held);
  if (visit.held != 0) [[unlikely]] {
    times[visit.held_by].time += sign * visit.held;
  }
}

struct Bound {
  std::string_view id;  // "memory", "lds", "barrier", "alu", "occupancy", "launch" or "other"
  std::string sentence;
};

// One kernel, or one stage of a pipeline, over all its sound waves.
struct KernelTiming {
  std::string name;
  std::shared_ptr<const Program> program;
  std::vector<TimedWave> waves;  // never empty
  std::int64_t wave_cycles = 0;
  std::uint64_t unsound = 0;  // waves that are left out, since their tokens do not fit the code or some were lost
  std::uint64_t cut_off = 0;  // likewise, since the trace ends before them
  // For each line.
  std::vector<LineTimes> times;
  std::vector<std::vector<std::uint32_t>> waits_for;  // the memory instructions that it saw finish
  Bound bound;

  double perWave(std::int64_t sum) const { return static_cast<double>(sum) / static_cast<double>(waves.size()); }
  std::int64_t hits() const;
};

struct Timing {
  std::shared_ptr<const ThreadTrace> trace;  // which the waves point into
  std::vector<KernelTiming> kernels;         // the most cycles first
  // Waves with instructions that are in no sum.
  std::uint64_t unsound = 0;
  std::uint64_t cut_off = 0;
  std::uint64_t without_code = 0;
  std::vector<std::string> warnings;  // clauses on those
  std::string absence;                // if there is no kernel, a clause on why, and on how to get one

  // The first wave that `matches`, as indices of a kernel and of its wave.
  std::optional<std::pair<std::size_t, std::size_t>> findWave(
      const std::function<bool(const sqtt::Wave&)>& matches) const;
};

Timing timeInstructions(const std::shared_ptr<const ThreadTrace>& trace,
                        const std::function<bool(const sqtt::Wave&)>& counts);

// The indices of up to `count` of the figures that are above 0, the largest first.
std::vector<std::uint32_t> largestOf(std::span<const std::int64_t> figures, std::size_t count);

}  // namespace rollscope::isa
