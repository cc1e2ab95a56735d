// Lays one wave's tokens over its code: each instruction that leaves a token gets the wave's next.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/analysis/instructions/program.h"
#include "core/model/thread_trace.h"

namespace rollscope::isa {

struct TimedWave {
  const trace::Engine* engine = nullptr;
  const sqtt::WaveSteps* traced = nullptr;
  std::uint64_t load_address = 0;  // of its code object

  const sqtt::Wave& wave() const { return engine->stream.waves[traced->wave]; }
  std::int64_t cycles() const { return static_cast<std::int64_t>(wave().end_cycles - wave().start_cycles); }
};

// One run of one instruction. Cycles count from the wave's start; docs/instruction-timing.md defines the figures.
struct Visit {
  std::uint32_t line = 0;
  bool taken = false;
  std::int64_t start = 0;
  std::int64_t latency = 0;
  std::int64_t stall = 0;
  std::int64_t idle = 0;
  std::int64_t gap = 0;
  // From gfx10 a barrier's wait shows only in the gap of what follows it. This much of `gap` is that line's.
  std::int64_t held = 0;
  std::uint32_t held_by = 0;
};

struct WalkEnd {
  enum class Kind : std::uint8_t {
    kSound,
    kMisfit,      // a token is not of its instruction's class
    kLeavesCode,  // for an address at which the program has no line
    kCodeLeft,
    kTokensLeft,
  };
  Kind kind = Kind::kSound;
  std::uint64_t address = 0;
};

// Whether the line, which has a token only sometimes, has the one at `step`.
bool takesOptionalToken(const std::vector<Line>& lines, std::uint32_t line, const sqtt::Step* step,
                        const sqtt::Step* end);

// Works out a wave's visits from the times of its tokens.
class WaveClock {
 public:
  WaveClock(const TimedWave& timed, bool gfx9)
      : gfx9_(gfx9), stamp_(timed.wave().start_cycles), life_(timed.cycles()) {}

  // When the instruction of the step to come started.
  [[gnu::always_inline]] std::int64_t startOf(const sqtt::Step& step) const {
    const std::int64_t time = timeOf(step);
    if (step.is(sqtt::Category::kImmediate)) {
      return started_ ? std::min(time, end_) : time;
    }
    const std::int64_t ready = time - step.stall();
    return gfx9_ ? std::min(time, std::max(ready, end_)) : ready;
  }

  // `next` may be null.
  [[gnu::always_inline]] Visit issue(std::uint32_t line, const sqtt::Step& step, const sqtt::Step* next) {
    const std::int64_t time = timeOf(step);
    Visit visit = begin(line, startOf(step), time);
    visit.taken = step.is(sqtt::Category::kJump);
    visit.stall = time - visit.start;
    if (barrier_ != kNoLine) [[unlikely]] {
      const std::int64_t released = step.is(sqtt::Category::kImmediate) ? time : visit.start;
      visit.held = std::clamp<std::int64_t>(released - barrier_start_, 0, visit.gap);
      visit.held_by = barrier_;
      barrier_ = kNoLine;
    }
    stamp_ = step.clock();
    std::int64_t end = time + step.busy();
    if (gfx9_) {
      // The next issue cuts an instruction short, but to no less than one step of the clock.
      end = next != nullptr ? std::min(end, std::max(timeOf(*next), visit.start + 4)) : end;
      visit.stall = step.is(sqtt::Category::kImmediate) ? end - visit.start : visit.stall;
    }
    return finish(visit, end);
  }

  // The same, while none of its special cases applies.
  bool isPlain() const { return !gfx9_ && started_ && barrier_ == kNoLine; }
  [[gnu::always_inline]] Visit issuePlain(std::uint32_t line, sqtt::Step step) {
    const std::int64_t time = timeOf(step);
    Visit visit = begin(line, step.is(sqtt::Category::kImmediate) ? std::min(time, end_) : time - step.stall(), time);
    visit.taken = step.is(sqtt::Category::kJump);
    visit.stall = time - visit.start;
    stamp_ = step.clock();
    return finish(visit, time + step.busy());
  }

  // A barrier that left no token lasts until the next instruction starts.
  [[gnu::always_inline]] Visit passBarrier(std::uint32_t line, const sqtt::Step* next) {
    noteBarrier(line);
    return finish(begin(line, end_, issued_), next != nullptr ? std::max(startOf(*next), end_) : end_);
  }

  void noteBarrier(std::uint32_t line) {
    barrier_ = line;
    barrier_start_ = end_;
  }

  Visit endWave(std::uint32_t line) { return finish(begin(line, end_, life_), std::max(life_, end_)); }

 private:
  std::int64_t timeOf(const sqtt::Step& step) const {
    return issued_ + static_cast<std::int64_t>((step.clock() - stamp_) & sqtt::Step::kClockMask);
  }

  Visit begin(std::uint32_t line, std::int64_t start, std::int64_t time) {
    const Visit visit{
        .line = line, .start = start, .idle = std::max<std::int64_t>(start - latest_end_, 0), .gap = time - issued_};
    issued_ = time;
    started_ = true;
    return visit;
  }

  Visit finish(Visit visit, std::int64_t end) {
    visit.latency = end - visit.start;
    end_ = end;
    latest_end_ = std::max(latest_end_, end);
    return visit;
  }

  bool gfx9_;
  bool started_ = false;
  std::uint64_t stamp_;  // the low bits of the engine's clock at `issued_`
  std::int64_t life_;
  std::int64_t issued_ = 0;
  std::int64_t end_ = 0;  // of the previous instruction
  std::int64_t latest_end_ = 0;
  std::uint32_t barrier_ = kNoLine;
  std::int64_t barrier_start_ = 0;
};

// gfx9 may give a barrier a token at each end.
inline Visit joinVisits(Visit first, const Visit& second) {
  first.latency += second.latency;
  first.stall += second.stall;
  first.idle += second.idle;
  first.gap += second.gap;
  return first;
}

// The usual stretch of an RDNA wave, in a loop with few branches: up to the first line or token that needs more care.
template <typename OnVisit>
[[gnu::always_inline]] inline std::uint32_t walkPlainLines(const Line* lines, std::uint32_t at, const sqtt::Step*& step,
                                                           const sqtt::Step* end, WaveClock& clock,
                                                           const OnVisit& on_visit) {
  for (; step != end; ++step) {
    const Line& line = lines[at];
    const std::uint32_t next = step->is(sqtt::Category::kJump) ? line.traced_target : line.traced_next;
    if ((line.plain_tokens >> step->kind() & 1) == 0 || next == kNoLine) {
      break;
    }
    on_visit(clock.issuePlain(at, *step));
    at = next;
  }
  return at;
}

// Calls on_visit(const Visit&) for each instruction in turn, also on the way to an end that is not sound.
template <typename OnVisit>
WalkEnd walkWave(const Program& program, const TimedWave& timed, const OnVisit& on_visit) {
  using enum WalkEnd::Kind;
  using sqtt::Category;
  const std::vector<Line>& lines = program.lines();
  const bool gfx9 = program.generation() == sqtt::Generation::kGfx9;
  const sqtt::Step* step = timed.traced->steps.data();
  const sqtt::Step* const end = step + timed.traced->steps.size();
  const auto peek = [&] { return step != end ? step : nullptr; };
  auto target = timed.traced->targets.begin();
  WaveClock clock(timed, gfx9);
  std::uint64_t address = program.entry().address;

  for (std::uint32_t at = lines.empty() ? kNoLine : 0; at != kNoLine;) {
    if (clock.isPlain()) {
      at = walkPlainLines(lines.data(), at, step, end, clock, on_visit);
    }
    const Line& line = lines[at];
    const code::Instruction& instruction = line.instruction;
    const std::uint32_t here = at;
    at = line.next;
    address = line.nextAddress();
    const sqtt::Step* taken = nullptr;
    if (step != end && step->is(Category::kTrap)) [[unlikely]] {
      taken = step++;
    } else if (instruction.type == code::Class::kEnd) [[unlikely]] {
      step += gfx9 && step != end && step->is(Category::kMessage) ? 1 : 0;
      on_visit(clock.endWave(here));
      return {step == end ? kSound : kTokensLeft, line.address};
    } else if (instruction.traced == code::Traced::kAlways ||
               (instruction.traced == code::Traced::kSometimes && takesOptionalToken(lines, here, step, end))) {
      if (step == end || (instruction.tokens >> step->kind() & 1) == 0) {
        return {step == end ? kCodeLeft : kMisfit, line.address};
      }
      taken = step++;
      Visit visit = clock.issue(here, *taken, peek());
      if (instruction.type == code::Class::kBarrier) [[unlikely]] {
        if (gfx9 && taken->is(Category::kMessage) && step != end && step->is(Category::kImmediate)) {
          taken = step++;
          visit = joinVisits(visit, clock.issue(here, *taken, peek()));
        } else if (!gfx9 && instruction.is_plain) {
          clock.noteBarrier(here);
        }
      }
      on_visit(visit);
      if (visit.taken) {
        at = line.target;
        address = line.targetAddress();
      }
    } else if (instruction.type == code::Class::kBarrier) {
      on_visit(clock.passBarrier(here, peek()));
    }
    if (taken != nullptr && taken->redirects()) [[unlikely]] {
      if (target == timed.traced->targets.end()) {
        return {kCodeLeft, line.address};
      }
      address = *target++ - timed.load_address;
      at = program.lineAt(address);
    }
  }
  return {kLeavesCode, address};
}

}  // namespace rollscope::isa
