#include "capture_format/sqtt/rdna_decoder.h"

#include <algorithm>
#include <bit>

#include "capture_format/sqtt/decoder.h"
#include "capture_format/sqtt/queue_number.h"
#include "capture_format/sqtt/rdna_tables.h"
#include "capture_format/sqtt/wave_slots.h"

namespace rollscope::sqtt {
namespace {

// The hardware writes whole blocks, so an appended capture starts on such a boundary.
constexpr std::uint64_t kBlockBytes = 32;

// Tokens are whole nibbles without gaps, and only their own first byte tells where the next begins.
class RdnaDecoder {
 public:
  RdnaDecoder(Bytes bytes, EngineTrace& trace)
      : bytes_(bytes),
        trace_(trace),
        gfx12_(trace.generation == Generation::kGfx12),
        header_(loadAt<std::uint64_t>(bytes, 0)),
        rules_(rdnaRules(trace.generation)),
        ops_(rdnaOps(trace.generation, header_)),
        slots_(trace) {}

  void decode() {
    do {
      decodeCommonTokens();
    } while (decodeOneToken());
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      slots_.credit(traced_simd_ | slot, tallies_[slot].instructions);
    }
    slots_.finish(now_);
  }

 private:
  static constexpr std::uint32_t kSlots = 32;

  // What the wave in one slot of the traced SIMD has issued.
  struct alignas(64) Tally {
    std::array<std::uint32_t, kCategoryCount> instructions{};
    std::uint64_t busy_until = 0;  // 0 before the first instruction
    bool in_trap = false;
  };

  // The hot loop, up to the first rare token or the stream's last bytes. Finding a token's length
  // takes two dependent loads; taking its first byte from the window of the token before overlaps them.
  void decodeCommonTokens() {
    const std::uint8_t* const data = bytes_.data();
    const std::uint64_t limit_bits = (std::max<std::uint64_t>(bytes_.size(), 8) - 8) * 8;
    std::uint64_t position = position_bits_;
    std::uint64_t now = now_;
    auto first_byte = static_cast<std::uint8_t>(peek(position));
    while (position < limit_bits) {
      const RdnaRule& rule = rules_[first_byte];
      std::uint64_t window = 0;
      std::memcpy(&window, data + position / 8, sizeof window);
      window >>= position % 8;
      const std::uint64_t length_bits = rule.length_bits;
      if (rule.kind == RdnaKind::kPlain) [[likely]] {
        now += rule.delta;
        issue(rule, window, now);
      } else if (rule.kind <= RdnaKind::kImmediateMask) {
        now += rule.delta;
        applyWaveToken(rule.kind, window, now);
      } else {
        break;
      }
      first_byte = static_cast<std::uint8_t>(window >> length_bits);
      position += length_bits;
    }
    position_bits_ = position;
    now_ = now;
  }

  // Any token, with every bound checked. False at the end of the stream.
  bool decodeOneToken() {
    const std::uint64_t token = peek(position_bits_);
    const RdnaRule& rule = rules_[token & 0xFF];
    if (position_bits_ + rule.length_bits > bytes_.size() * 8) {
      return false;
    }
    offset_ = position_bits_ / 8;
    position_bits_ += rule.length_bits;
    now_ += rule.delta + (token >> (rule.late_delta & 15) & ((1U << (rule.late_delta >> 4)) - 1));
    if (rule.kind == RdnaKind::kPlain) {
      issue(rule, token, now_);
    } else if (rule.kind <= RdnaKind::kImmediateMask) {
      applyWaveToken(rule.kind, token, now_);
    } else {
      applyRareToken(rule.kind, token);
    }
    return true;
  }

  // The 64 bits from a position on, with zeros past the end.
  std::uint64_t peek(std::uint64_t position_bits) const {
    const std::uint64_t offset = position_bits / 8;
    std::array<std::uint8_t, 9> raw{};
    if (fits(bytes_, offset, raw.size())) {
      std::memcpy(raw.data(), bytes_.data() + offset, raw.size());
    } else if (offset < bytes_.size()) {
      std::memcpy(raw.data(), bytes_.data() + offset, bytes_.size() - offset);
    }
    const auto low = loadAt<std::uint64_t>(raw, 0);
    return position_bits % 8 == 0 ? low : low >> 4 | std::uint64_t{raw[8]} << 60;
  }

  void issue(const RdnaRule& rule, std::uint64_t token, std::uint64_t now) {
    const auto fields = static_cast<std::uint32_t>(token) >> rule.slot_shift;
    const RdnaOp& op = ops_[rule.op_base + (fields >> 5 & rule.op_mask)];
    count(op, fields % kSlots, now);
    if (op.effect != RdnaOp::Effect::kNone) [[unlikely]] {
      crossTrap(op.effect, fields % kSlots);
    }
  }

  void count(const RdnaOp& op, std::uint32_t slot, std::uint64_t now) {
    Tally& tally = tallies_[slot + op.uncounted];
    ++tally.instructions[static_cast<std::size_t>(op.category)];
    tally.busy_until = now + op.cycles;
  }

  // The trap handler's instructions are not the wave's own, so its return takes them back.
  [[gnu::noinline]] void crossTrap(RdnaOp::Effect effect, std::uint32_t slot) {
    Tally& tally = tallies_[slot];
    if (effect == RdnaOp::Effect::kEntersTrap && !tally.in_trap) {
      before_trap_[slot] = tally;
      tally.in_trap = true;
    } else if (effect == RdnaOp::Effect::kLeavesTrap && tally.in_trap) {
      tally = before_trap_[slot];
    }
  }

  void applyWaveToken(RdnaKind kind, std::uint64_t token, std::uint64_t now) {
    if (kind == RdnaKind::kWaveStart) {
      startWave(token, now);
    } else if (kind == RdnaKind::kWaveEnd) {
      endWave(slotKey(bitsOf(token, 8, 8), bitsOf(token, gfx12_ ? 14 : 13, 11), bitsOf(token, 10, 9),
                      bitsOf(token, 19, 15)),
              now);
    } else {
      for (std::uint64_t mask = bitsOf(token, 23, 8); mask != 0; mask &= mask - 1) {
        count(ops_[kOpImmediate], std::countr_zero(mask), now);
      }
    }
  }

  void startWave(std::uint64_t token, std::uint64_t now) {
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
      slots_.credit(key, tallies_[key % kSlots].instructions);
      tallies_[key % kSlots] = {};
    }
    slots_.start(key, now, gfx12_ ? bitsOf(token, 24, 20) : bitsOf(token, 24, 18), lanes);
  }

  void endWave(SlotKey key, std::uint64_t now) {
    if (isTraced(key)) {
      Tally& tally = tallies_[key % kSlots];
      // s_endpgm leaves no token; the time left after the last instruction shows that it ran.
      if (tally.busy_until != 0 && tally.busy_until < now) {
        ++tally.instructions[static_cast<std::size_t>(Category::kMessage)];
      }
      slots_.credit(key, tally.instructions);
    }
    slots_.end(key, now);
  }

  bool isTraced(SlotKey key) const { return key - key % kSlots == traced_simd_; }

  void applyRareToken(RdnaKind kind, std::uint64_t token) {
    switch (kind) {
      case RdnaKind::kPadding:
        position_bits_ += std::countr_zero(token) / 4 * 4 - 4;
        break;
      case RdnaKind::kWaveStartLong:
        startWave(token, now_);
        skipStartExtensions();
        break;
      case RdnaKind::kTimestamp:
        applyTimestamp(token);
        break;
      case RdnaKind::kHeader:
        applyHeader(token);
        break;
      case RdnaKind::kMisc:
        applyMisc(token);
        break;
      case RdnaKind::kRegister:
        applyRegister(token);
        break;
      case RdnaKind::kInitiator:
        applyInitiator(token);
        break;
      case RdnaKind::kEvent:
        if (bitsOf(token, 11, 11) != 0) {
          add(Token::Kind::kEventAtBottom, bitsOf(token, 17, 14), 0, bitsOf(token, 23, 18));
        }
        break;
      case RdnaKind::kEventSync:
        if (bitsOf(token, 19, 18) == 0) {
          add(Token::Kind::kSync, 0, bitsOf(token, 17, 14), bitsOf(token, 31, 20));
        }
        break;
      case RdnaKind::kInvalid:
        report(trace_.bad_tokens);
        break;
      default:
        break;
    }
  }

  // On gfx12 a long start may be followed, also across padding, by bytes whose lowest bit is set.
  void skipStartExtensions() {
    while (gfx12_ && position_bits_ < bytes_.size() * 8) {
      const std::uint64_t nibble = peek(position_bits_) & 15;
      if (nibble != 0 && nibble % 2 == 0) {
        return;
      }
      position_bits_ += nibble == 0 ? 4 : 8;
    }
  }

  void applyTimestamp(std::uint64_t token) {
    if (trace_.generation == Generation::kGfx10) {
      const std::uint64_t kind = bitsOf(token, 15, 14);
      if (kind == 1) {
        advance(bitsOf(token, 63, 16));
      } else if (kind == 2) {
        trace_.clock_samples.push_back({now_, bitsOf(token, 63, 16)});
      }
      return;
    }
    const std::uint64_t value = bitsOf(token, gfx12_ ? 63 : 47, 12);
    const bool realtime = (token >> (gfx12_ ? 7 : 9) & 1) != 0;
    const bool lost = bitsOf(token, 8, 8) != 0;
    if (!realtime) {
      advance(value);
      if (lost) {
        losePackets();
      }
    } else if (!lost) {
      trace_.clock_samples.push_back({now_, value});
    }
  }

  void advance(std::uint64_t cycles) {
    if (now_ + cycles > kMaxCycles) {
      report(trace_.bad_tokens);
    } else {
      now_ += cycles;
    }
  }

  void applyHeader(std::uint64_t token) {
    if (bitsOf(token, 12, 0) == bitsOf(header_, 12, 0)) {
      traced_simd_ = slotKey(bitsOf(token, 19, 19), bitsOf(token, 17, 15), bitsOf(token, 14, 13), 0);
    } else {
      report(trace_.bad_tokens);
    }
  }

  void applyMisc(std::uint64_t token) {
    if (trace_.generation == Generation::kGfx10 && bitsOf(token, 16, 16) != 0) {
      losePackets();
    }
    if (bitsOf(token, 20, 20) != 0) {
      add(Token::Kind::kBufferStallBegin);
    }
    if (bitsOf(token, 21, 21) != 0) {
      add(Token::Kind::kBufferStallEnd);
    }
  }

  void applyRegister(std::uint64_t token) {
    // Compute registers count from 0, but gfx10 may flag the marker registers as compute too.
    const std::uint64_t address = bitsOf(token, 31, 16);
    const bool compute = bitsOf(token, 15, 15) != 0 && address < 0xC000;
    add(compute ? Token::Kind::kComputeWrite : Token::Kind::kRegisterWrite, bitsOf(token, 10, 7), address,
        bitsOf(token, 63, 32), bitsOf(token, 14, 12));
  }

  void applyInitiator(std::uint64_t token) {
    const std::uint64_t type = bitsOf(token, 19, 18);
    const std::uint64_t pipe = bitsOf(token, 17, 14);
    const std::uint64_t value = bitsOf(token, 43, 20);
    const std::uint64_t context = bitsOf(token, 46, 44);
    if (type == 0) {
      add(Token::Kind::kEventIssued, pipe, 0, bitsOf(value, 5, 0), context);
    } else if (type == 1) {
      add(Token::Kind::kDraw, pipe, bitsOf(token, 61, 52), value, context);
    } else if (type == 2 && value % 2 == 1) {  // without COMPUTE_SHADER_EN the write launches nothing
      add(Token::Kind::kDispatch, pipe, 0, value);
    }
  }

  void add(Token::Kind kind, std::uint64_t pipe = 0, std::uint16_t index = 0, std::uint32_t value = 0,
           std::uint8_t context = 0) {
    trace_.tokens.push_back({now_, value, index, kind, queueNumber(pipe), context});
  }

  void losePackets() {
    if (report(trace_.lost_packets)) {
      add(Token::Kind::kPacketsLost);
    }
  }

  // Counts the current token in `anomaly`, unless it is a misreading of an appended capture's header.
  bool report(Anomaly& anomaly) {
    const std::uint64_t block = (position_bits_ - 1) / 8 / kBlockBytes * kBlockBytes;
    const bool at_join = block != 0 && loadAt<std::uint64_t>(bytes_, block) == header_;
    (at_join ? trace_.rough_joins : anomaly).add(offset_);
    return !at_join;
  }

  Bytes bytes_;
  EngineTrace& trace_;
  bool gfx12_;
  std::uint64_t header_;
  std::uint64_t position_bits_ = 0;
  std::uint64_t offset_ = 0;  // of the token that decodeOneToken() is at
  std::uint64_t now_ = 0;
  SlotKey traced_simd_ = 0;
  RdnaRules rules_;
  RdnaOps ops_;
  WaveSlots slots_;
  std::array<Tally, kSlots + RdnaOp::kUncounted> tallies_;
  std::array<Tally, kSlots> before_trap_;
};

}  // namespace

EngineTrace decodeRdna(Bytes bytes, Generation generation) {
  EngineTrace trace{.generation = generation};
  RdnaDecoder(bytes, trace).decode();
  return trace;
}

}  // namespace rollscope::sqtt
