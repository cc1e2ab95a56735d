#include "capture_format/sqtt/rdna_decoder.h"

#include <algorithm>
#include <bit>
#include <future>
#include <utility>

#include "capture_format/sqtt/queue_number.h"
#include "capture_format/sqtt/rdna_waves.h"

namespace rollscope::sqtt {
namespace {

// The hardware writes whole blocks, so an appended capture starts on such a boundary.
constexpr std::uint64_t kBlockBytes = 32;
constexpr std::uint64_t kShortestQueuedBits = 12;
constexpr std::size_t kLongStreamBytes = 1 << 22;
constexpr std::size_t kSmallQueue = 1 << 10;
constexpr std::size_t kLargeQueue = 1 << 17;

// Tokens are whole nibbles without gaps, and only their own first byte tells where the next begins.
class RdnaDecoder {
 public:
  RdnaDecoder(Bytes bytes, EngineTrace& trace, bool keep_steps, const DecodeHooks& hooks)
      : bytes_(bytes),
        trace_(trace),
        gfx12_(trace.generation == Generation::kGfx12),
        header_(loadAt<std::uint64_t>(bytes, 0)),
        rules_(rdnaRules(trace.generation, keep_steps)),
        queue_(hooks.has_spare_core && bytes.size() >= kLongStreamBytes ? kLargeQueue : kSmallQueue),
        waves_(trace, rules_, header_, keep_steps, hooks.advise) {}

  void decode(const DecodeHooks& hooks) {
    ProgressSteps progress{hooks};
    do {
      if (queue_.size() - queued_ < kSmallQueue / 2) {
        flushQueue();
      }
      decodeCommonTokens();
    } while (decodeOneToken() && progress.reach(offset_));
    flushQueue();
    waitForWaves();
    waves_.finish(now_);
  }

 private:
  // The hot loop, up to the first rare token, a full queue or the stream's last bytes. Common tokens
  // come in no predictable order, so all take the same steps: each is queued, and the queue's end moves
  // on only past those that matter. A token's first byte comes from the window of the one before, which
  // overlaps the two loads that it takes to find a length.
  void decodeCommonTokens() {
    const std::uint8_t* const data = bytes_.data();
    const std::uint64_t limit_bits = std::min((std::max<std::uint64_t>(bytes_.size(), 8) - 8) * 8,
                                              position_bits_ + (queue_.size() - queued_ - 1) * kShortestQueuedBits);
    std::uint64_t position = position_bits_;
    std::uint64_t now = now_;
    std::size_t queued = queued_;
    WaveToken* const queue = queue_.data();
    auto first_byte = static_cast<std::uint8_t>(peek(position));
    while (position < limit_bits && rules_[first_byte].kind <= RdnaKind::kImmediateMask) {
      const RdnaRule& rule = rules_[first_byte];
      const std::uint64_t length_bits = rule.length_bits;
      std::uint64_t window = 0;
      std::memcpy(&window, data + position / 8, sizeof window);
      window >>= position % 8;
      first_byte = static_cast<std::uint8_t>(window >> length_bits);
      position += length_bits;
      now += rule.delta;
      const std::size_t place = std::exchange(queued, queued + (rule.kind != RdnaKind::kTime ? 1 : 0));
      queue[place] = {now, window};
    }
    position_bits_ = position;
    now_ = now;
    queued_ = queued;
  }

  // In a long stream, a second thread follows the waves while this one reads on.
  void flushQueue() {
    const double share_read = static_cast<double>(position_bits_) / 8 / static_cast<double>(bytes_.size());
    const std::span tokens = std::span(queue_).first(std::exchange(queued_, 0));
    if (queue_.size() == kSmallQueue) {
      waves_.apply(tokens, share_read);
      return;
    }
    waitForWaves();
    std::swap(queue_, handed_over_);
    applying_ = std::async(std::launch::async | std::launch::deferred, &RdnaWaves::apply, &waves_, tokens, share_read);
  }

  void waitForWaves() {
    if (applying_.valid()) {
      applying_.get();
    }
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
    applyToken(rule.kind, token);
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

  void applyToken(RdnaKind kind, std::uint64_t token) {
    switch (kind) {
      case RdnaKind::kInstruction:
      case RdnaKind::kWaveStart:
      case RdnaKind::kWaveEnd:
      case RdnaKind::kWaveReady:
      case RdnaKind::kImmediateMask:
      case RdnaKind::kNewPc:
        queue_[queued_++] = {now_, token};
        break;
      case RdnaKind::kPadding:
        skipPadding();
        break;
      case RdnaKind::kWaveStartLong:
        queue_[queued_++] = {now_, token};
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

  // A quarter of a stream's tokens may be padding, which comes in runs.
  void skipPadding() {
    const std::uint64_t end_bits = std::min(bytes_.size(), offset_ + kProgressStepBytes / 2) * 8;
    for (int zeros = 64; zeros == 64 && position_bits_ < end_bits; position_bits_ += zeros & ~3) {
      zeros = std::countr_zero(peek(position_bits_));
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
      queue_[queued_++] = {now_, token};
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
  RdnaRules rules_;
  std::size_t queued_ = 0;
  std::vector<WaveToken> queue_;
  std::vector<WaveToken> handed_over_ = queue_;
  RdnaWaves waves_;
  std::future<void> applying_;  // last, so that it ends before what it uses
};

}  // namespace

EngineTrace decodeRdna(Bytes bytes, Generation generation, bool keep_steps, const DecodeHooks& hooks) {
  EngineTrace trace{.generation = generation};
  RdnaDecoder(bytes, trace, keep_steps, hooks).decode(hooks);
  return trace;
}

}  // namespace rollscope::sqtt
