#include "capture_format/sqtt/gfx9_decoder.h"

#include <algorithm>
#include <optional>

#include "capture_format/sqtt/queue_number.h"
#include "capture_format/sqtt/wave_slots.h"

namespace rollscope::sqtt {
namespace {

std::optional<Category> gfx9Category(std::uint64_t op) {
  switch (op) {
    case 0:
    case 16:
      return Category::kSmem;
    case 1:
    case 7:
    case 17:
      return Category::kSalu;
    case 2:
    case 3:
      return Category::kVmem;
    case 4:
    case 14:
      return Category::kFlat;
    case 5:
    case 18:
    case 28:
      return Category::kValu;
    case 6:
      return Category::kLds;
    case 12:
      return Category::kJump;
    case 13:
      return Category::kNext;
    case 15:
      return Category::kMessage;
    case 29:
      return Category::kTrap;
    default:  // exports, replays and halts
      return std::nullopt;
  }
}

// In quarters of a step.
std::uint64_t namingDelay(Category category) {
  switch (category) {
    case Category::kSalu:
    case Category::kSmem:
      return 5;
    case Category::kValu:
      return 2;
    case Category::kVmem:
    case Category::kFlat:
      return 0;
    default:
      return 1;
  }
}

class Gfx9Decoder {
 public:
  Gfx9Decoder(Bytes bytes, std::uint32_t traced_cu, bool keep_steps, EngineTrace& trace, MemoryAdvice advise)
      : bytes_(bytes),
        traced_cu_(traced_cu),
        trace_(trace),
        slots_(trace, advise),
        logs_(keep_steps ? kSlotsOfUnit : 0) {}

  void decode(std::uint64_t offset, const DecodeHooks& hooks) {
    ProgressSteps progress{hooks};
    for (offset_ = offset; isWhole(offset_) && progress.reach(offset_); offset_ += lengthAt(offset_)) {
      const std::uint64_t token = tokenAt(offset_);
      now_ += kCyclesPerStep * bitsOf(token, bitsOf(token, 3, 0) == kMisc ? 11 : 4, 4);
      apply(token);
      latest_ = std::max(latest_, now_);
    }
    for (SlotKey key = 0; key < tallies_.size() && traced_cu_ < kUnits; ++key) {
      creditInstructions(slotKey(0, traced_cu_, 0, 0) | key);
    }
    slots_.finish(latest_);
  }

 private:
  enum Kind : std::uint8_t {
    kMisc = 0,
    kTimestamp = 1,
    kRegister = 2,
    kWaveStart = 3,
    kComputeRegister = 5,
    kWaveEnd = 6,
    kInstruction = 10,
    kJumpTarget = 11,
    kIssue = 13,
    kPrivilegedComputeRegister = 15,
  };
  enum State : std::uint8_t { kStalled = 1, kIssued = 2, kImmediate = 3 };
  enum MiscType : std::uint8_t { kTimeReset = 1, kPacketsLost = 2, kStallBegin = 4, kStallEnd = 5 };

  static constexpr std::array<std::uint8_t, 16> kLengths = {2, 8, 8, 4, 2, 6, 2, 2, 2, 2, 2, 8, 6, 4, 8, 6};
  static constexpr std::uint64_t kCyclesPerStep = 4;
  static constexpr std::uint32_t kSlots = 10;
  static constexpr std::uint32_t kUnits = 16;
  static constexpr std::uint32_t kSlotsOfUnit = slotKey(0, 1, 0, 0);

  struct Tally {
    std::array<std::uint32_t, kCategoryCount> instructions{};
    std::uint32_t unnamed = 0;  // issued, and still waiting for the token that tells what they are
    bool ends_with_message = false;
  };

  std::uint64_t lengthAt(std::uint64_t offset) const { return kLengths[bytes_[offset] & 15]; }
  bool isWhole(std::uint64_t offset) const { return offset < bytes_.size() && fits(bytes_, offset, lengthAt(offset)); }

  // The token's bits, and above them those of what follows.
  std::uint64_t tokenAt(std::uint64_t offset) const {
    if (fits(bytes_, offset, 8)) {
      return loadAt<std::uint64_t>(bytes_, offset);
    }
    std::uint64_t token = 0;
    std::memcpy(&token, bytes_.data() + offset, lengthAt(offset));
    return token;
  }

  // A time reset may set the clock back a little; what is stored must not go back with it.
  std::uint64_t stamp() const { return std::max(now_, latest_); }

  static SlotKey instructionSlot(std::uint64_t token) {
    return slotKey(0, 0, bitsOf(token, 10, 9), bitsOf(token, 8, 5));
  }

  void apply(std::uint64_t token) {
    switch (bitsOf(token, 3, 0)) {
      case kMisc:
        applyMisc(bitsOf(token, 15, 13));
        break;
      case kRegister:
        applyRegister(token);
        break;
      case kComputeRegister:
      case kPrivilegedComputeRegister:
        applyComputeRegister(token);
        break;
      case kWaveStart:
      case kWaveEnd:
        applyWave(token);
        break;
      case kIssue:
        applyIssue(token);
        break;
      case kInstruction:
        nameInstruction(tallies_[instructionSlot(token)], bitsOf(token, 15, 11));
        if (!logs_.empty()) {
          nameStep(logs_[instructionSlot(token)], bitsOf(token, 10, 9), bitsOf(token, 15, 11));
        }
        break;
      case kJumpTarget:
        if (!logs_.empty()) {
          logs_[instructionSlot(token)].addTarget(4 * bitsOf(token, 61, 16), trace_);
        }
        break;
      default:
        break;
    }
  }

  void applyMisc(std::uint64_t type) {
    if (type == kTimeReset) {
      resetTime();
    } else if (type == kPacketsLost) {
      trace_.lost_packets.add(offset_);
      add(Token::Kind::kPacketsLost);
    } else if (type == kStallBegin) {
      add(Token::Kind::kBufferStallBegin);
    } else if (type == kStallEnd) {
      add(Token::Kind::kBufferStallEnd);
    }
  }

  // The new time is in the next timestamp, and the tokens before that already count from it.
  void resetTime() {
    for (std::uint64_t ahead = offset_ + lengthAt(offset_); isWhole(ahead); ahead += lengthAt(ahead)) {
      const std::uint64_t token = tokenAt(ahead);
      if (bitsOf(token, 3, 0) == kMisc && bitsOf(token, 15, 13) == kTimeReset) {
        return;
      }
      if (bitsOf(token, 3, 0) == kTimestamp) {
        const auto absolute = static_cast<std::int64_t>(bitsOf(token, 63, 16));
        const std::int64_t base = base_.value_or(absolute - static_cast<std::int64_t>(now_) + 4);
        base_ = base;
        now_ =
            absolute > base && absolute - base <= static_cast<std::int64_t>(kMaxCycles) ? (absolute - base) & ~3 : now_;
        return;
      }
    }
  }

  void applyRegister(std::uint64_t token) {
    enum Class : std::uint8_t { kEventClass = 0, kDrawClass = 1 };
    const std::uint64_t pipe = bitsOf(token, 8, 5);
    const std::uint64_t address = bitsOf(token, 31, 16);
    const std::uint64_t value = bitsOf(token, 63, 32);
    // There is no context field; each bank has its own window of 0x400 addresses from 0xA000.
    const bool banked = bitsOf(address, 15, 13) == 5;
    const std::uint64_t context = banked ? bitsOf(address, 12, 10) : 0;
    if (bitsOf(token, 15, 15) == 0) {
      return;  // a read
    }
    if (banked && bitsOf(token, 12, 10) == kDrawClass) {
      add(Token::Kind::kDraw, pipe, 0, value, context);
    } else if (banked && bitsOf(token, 12, 10) == kEventClass) {
      add(Token::Kind::kEventIssued, pipe, 0, bitsOf(value, 5, 0), context);
    } else {
      add(Token::Kind::kRegisterWrite, pipe, address, value, context);
    }
  }

  void applyComputeRegister(std::uint64_t token) {
    const std::uint64_t index = bitsOf(token, 15, 9);
    const std::uint64_t value = bitsOf(token, 47, 16);
    const bool dispatch = index == 0 && value % 2 == 1;
    add(dispatch ? Token::Kind::kDispatch : Token::Kind::kComputeWrite, bitsOf(token, 8, 5), index, value);
  }

  void applyWave(std::uint64_t token) {
    if (bitsOf(token, 13, 10) >= kSlots) {
      trace_.bad_tokens.add(offset_);
      return;
    }
    const SlotKey key = slotKey(bitsOf(token, 5, 5), bitsOf(token, 9, 6), bitsOf(token, 15, 14), bitsOf(token, 13, 10));
    if (bitsOf(token, 3, 0) == kWaveEnd) {
      creditInstructions(key);
      slots_.end(key, stamp());
      return;
    }
    const std::uint64_t lanes = bitsOf(token, 28, 22);  // above 64, it reports a context switch
    if (lanes <= 64 && !slots_.isOpen(key)) {
      creditInstructions(key);
      slots_.start(key, stamp(), bitsOf(token, 20, 16), lanes);
    }
  }

  void applyIssue(std::uint64_t token) {
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      const std::uint64_t state = token >> (8 + 2 * slot) & 3;
      Tally& tally = tallies_[slotKey(0, 0, bitsOf(token, 6, 5), slot)];
      if (state == kIssued) {
        ++tally.unnamed;
      } else if (state == kImmediate) {
        ++tally.instructions[static_cast<std::size_t>(Category::kImmediate)];
        tally.ends_with_message = false;
      }
      if (!logs_.empty()) {
        logState(logs_[slotKey(0, 0, bitsOf(token, 6, 5), slot)], state);
      }
    }
  }

  void logState(StepLog& log, std::uint64_t state) {
    if (state == kStalled) {
      log.setReady(stamp());
    } else if (state != 0) {
      log.add(stamp(), state == kIssued ? StepLog::kUnnamed : static_cast<std::uint8_t>(Category::kImmediate),
              kCyclesPerStep);
    }
  }

  void nameStep(StepLog& log, std::uint64_t simd, std::uint64_t op) {
    constexpr std::uint64_t kIndirectJump = 7;
    Step* const step = log.takeUnnamed();
    const auto category = gfx9Category(op);
    if (step == nullptr || !category) {
      return;
    }
    // The naming token is due a fixed time after the issue. Any more than that, the instruction held its unit.
    const std::uint64_t due = kCyclesPerStep * ((simd + namingDelay(*category)) / 4);
    const std::uint64_t passed = (stamp() - step->clock()) & Step::kClockMask;
    *step = Step(op == kIndirectJump ? Step::kIndirectJump : static_cast<std::uint8_t>(*category), step->clock(),
                 step->stall(), kCyclesPerStep + passed - std::min(passed, due));
    if (step->redirects()) {
      log.expectTarget();
    }
  }

  static void nameInstruction(Tally& tally, std::uint64_t op) {
    if (tally.unnamed == 0) {
      return;
    }
    --tally.unnamed;
    if (const auto category = gfx9Category(op)) {
      tally.ends_with_message = category == Category::kMessage;
      tally.instructions[static_cast<std::size_t>(*category)] += tally.ends_with_message ? 0 : 1;
    }
  }

  // Like AMD's decoder, this counts only the message that ends a wave which did something else too.
  void creditInstructions(SlotKey key) {
    if (key / tallies_.size() != traced_cu_ || traced_cu_ >= kUnits) {
      return;
    }
    Tally& tally = tallies_[key % tallies_.size()];
    if (tally.ends_with_message && tally.instructions != Tally{}.instructions) {
      ++tally.instructions[static_cast<std::size_t>(Category::kMessage)];
    }
    slots_.credit(key, tally.instructions);
    tally = {};
    if (!logs_.empty()) {
      slots_.credit(key, logs_[key % kSlotsOfUnit]);
      logs_[key % kSlotsOfUnit].begin(stamp());
    }
  }

  void add(Token::Kind kind, std::uint64_t pipe = 0, std::uint16_t index = 0, std::uint32_t value = 0,
           std::uint8_t context = 0) {
    trace_.tokens.push_back({stamp(), value, index, kind, queueNumber(pipe), context});
  }

  Bytes bytes_;
  std::uint32_t traced_cu_;
  EngineTrace& trace_;
  WaveSlots slots_;
  std::uint64_t offset_ = 0;
  std::uint64_t now_ = 0;
  std::uint64_t latest_ = 0;
  std::optional<std::int64_t> base_;  // the absolute clock at the stream's time 0
  std::array<Tally, kSlotsOfUnit> tallies_;
  std::vector<StepLog> logs_;  // likewise, if steps are kept
};

}  // namespace

EngineTrace decodeGfx9(Bytes bytes, std::uint64_t offset, std::uint32_t traced_cu, bool keep_steps,
                       const DecodeHooks& hooks) {
  EngineTrace trace{.generation = Generation::kGfx9};
  Gfx9Decoder(bytes, traced_cu, keep_steps, trace, hooks.advise).decode(offset, hooks);
  return trace;
}

}  // namespace rollscope::sqtt
