// The SQ thread trace: the tokens that one shader engine writes while it works. Times are that
// engine's shader cycles since its stream began.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "capture_format/support/shared_span.h"

namespace rollscope::sqtt {

enum class Generation : std::uint8_t {
  kUnknown,
  kGfx9,
  kGfx10,
  kGfx11,
  kGfx12,
  kGfx8
};  // gfx8 is known, but not decoded

enum class Stage : std::uint8_t { kPixel, kVertex, kGeometry, kHull, kOtherGraphics, kCompute, kAsyncCompute };
inline constexpr std::size_t kStageCount = 7;

// Queues 0 to 3 are the graphics engine's pipes, and 4 to 7 the asynchronous compute pipes.
inline constexpr std::uint8_t kGraphicsQueue = 0;
inline constexpr std::uint8_t kFirstComputeQueue = 4;
inline constexpr std::size_t kQueueCount = 8;

inline constexpr std::uint32_t kNoEvent = 0xFFFFFFFF;

#pragma pack(push, 4)
struct Wave {
  std::uint64_t start_cycles : 48 = 0;  // 0 unless has_start
  std::uint8_t cu = 0;                  // shader array * 128 + compute unit (on RDNA, workgroup processor)
  std::uint8_t source = 0;              // the start token's raw source bits; see originOf()
  std::uint64_t end_cycles : 48 = 0;    // unless has_end, the last moment at which it can have been running
  std::uint16_t simd : 2 = 0;
  std::uint16_t slot : 5 = 0;
  std::uint16_t lanes : 7 = 0;  // 0 if unknown
  std::uint16_t has_start : 1 = 0;
  std::uint16_t has_end : 1 = 0;
  std::uint32_t event = kNoEvent;  // no token names a wave's draw or dispatch; analysis fills this in
  bool operator==(const Wave&) const = default;
};
#pragma pack(pop)
static_assert(sizeof(Wave) == 20, "a trace may hold tens of millions");

struct Origin {
  Stage stage = Stage::kOtherGraphics;
  std::uint8_t queue = kGraphicsQueue;
  std::uint8_t stage_code = 0;  // the number by which Token::Kind::kSync names this stage
};

Origin originOf(Generation generation, std::uint8_t source);

// Everything in a stream that is not a wave, an instruction or a clock sample.
struct Token {
  enum class Kind : std::uint8_t {
    kRegisterWrite,  // index: the register's dword address
    kComputeWrite,   // index: counted from COMPUTE_DISPATCH_INITIATOR
    kDraw,           // index: the sync id
    kDispatch,
    kEventIssued,    // value: a pm4::EventType
    kEventAtBottom,  // the same, once it has passed through the whole pipeline
    kSync,           // a draw's boundary passes a stage; index: the stage code, value: the sync id
    kPacketsLost,
    kBufferStallBegin,  // the GPU waits for the trace's own buffer
    kBufferStallEnd,
  };
  std::uint64_t cycles = 0;
  std::uint32_t value = 0;
  std::uint16_t index = 0;
  Kind kind = Kind::kRegisterWrite;
  std::uint8_t queue : 3 = 0;
  std::uint8_t context : 3 = 0;

  // SQ_THREAD_TRACE_USERDATA_2 and _3 carry the drivers' markers.
  bool isMarkerWord() const { return kind == Kind::kRegisterWrite && (index == 0xC342 || index == 0xC343); }
  bool operator==(const Token&) const = default;
};

// A reading of the constant reference clock, which all engines share.
struct ClockSample {
  std::uint64_t cycles = 0;
  std::uint64_t ticks = 0;
  bool operator==(const ClockSample&) const = default;
};

enum class Category : std::uint8_t {
  kSalu,
  kSmem,
  kValu,
  kVmem,
  kFlat,
  kLds,
  kBvh,
  kImmediate,
  kJump,
  kNext,
  kMessage,
  kTrap,
};
inline constexpr std::size_t kCategoryCount = 12;

struct TracedWave {
  std::uint32_t wave = 0;
  std::array<std::uint32_t, kCategoryCount> instructions{};
  bool operator==(const TracedWave&) const = default;
};

// One instruction of a wave, as its token tells it. A long trace holds a hundred million, hence the narrow fields.
class Step {
 public:
  static constexpr std::uint8_t kIndirectJump = kCategoryCount;
  static constexpr std::uint64_t kClockMask = (1 << 26) - 1;
  static constexpr std::uint64_t kMaxStall = (1 << 22) - 1;
  static constexpr std::uint64_t kMaxBusy = (1 << 12) - 1;

  Step() = default;
  // GCC builds bit fields in memory piece by piece, which is several times slower.
  Step(std::uint64_t what, std::uint64_t cycles, std::uint64_t stalled, std::uint64_t issuing)
      : bits_(what | std::min(issuing, kMaxBusy) << 4 | (stalled & kMaxStall) << 16 | cycles << 38) {}

  // A Category or kIndirectJump. Category::kTrap is the return from one, and no instruction.
  std::uint8_t kind() const { return bits_ & 15; }
  std::int64_t busy() const {
    return static_cast<std::int64_t>(bits_ >> 4 & kMaxBusy);
  }  // the cycles that it takes to issue
  std::int64_t stall() const {
    return static_cast<std::int64_t>(bits_ >> 16 & kMaxStall);
  }                                                    // and for which the wave had been ready
  std::uint64_t clock() const { return bits_ >> 38; }  // the low bits of its time

  bool is(Category category) const { return kind() == static_cast<std::uint8_t>(category); }
  bool redirects() const { return kind() == kIndirectJump || is(Category::kTrap); }

 private:
  std::uint64_t bits_;
};

// All that a wave of the traced unit issued, which may be nothing.
struct WaveSteps {
  std::uint32_t wave = 0;
  bool broken = false;  // packets were lost while it ran, or its times do not fit a Step
  SharedSpan<Step> steps;
  std::vector<std::uint64_t> targets;  // the address after each step that redirects
};

// How often something went wrong, and where first.
struct Anomaly {
  std::uint64_t count = 0;
  std::uint64_t first_offset = 0;
  void add(std::uint64_t offset) { first_offset = count++ == 0 ? offset : first_offset; }
};

// Told of a large allocation before it is filled, so that the caller may ask its system for larger pages.
using MemoryAdvice = void (*)(void* start, std::size_t bytes);

struct EngineTrace {
  Generation generation = Generation::kUnknown;
  std::vector<Wave> waves;               // by rising start
  std::vector<TracedWave> traced_waves;  // those that issued an instruction, by rising wave
  std::vector<WaveSteps> wave_steps;     // by rising wave; empty unless asked for
  std::deque<Token> tokens;              // a deque grows without a second copy
  std::vector<ClockSample> clock_samples;
  std::uint64_t end_cycles = 0;
  std::uint64_t last_wave_cycles = 0;  // the latest end of a wave
  std::uint32_t units_used = 0;        // compute units (on RDNA, workgroup processors) that started a wave
  std::uint32_t slots_used = 0;        // one more than the highest slot taken
  std::uint32_t running_at_end = 0;
  Anomaly lost_packets;
  Anomaly bad_tokens;
  Anomaly rough_joins;  // a capture that ended inside a token had another appended to it
};

std::string_view generationName(Generation generation);
std::string_view stageName(Stage stage);
std::string_view categoryName(Category category);  // AMD's, such as "SALU"

}  // namespace rollscope::sqtt
