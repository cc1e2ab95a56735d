// Makes up thread traces, token by token.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::test {

struct WaveSlot {
  std::uint64_t array = 0;
  std::uint64_t unit = 0;
  std::uint64_t simd = 0;
  std::uint64_t slot = 0;
};

// Writes a synthetic RDNA stream. Tokens may be added in any order of time. The traced SIMD is the first.
class StreamBuilder {
 public:
  static constexpr std::uint64_t kAsyncCompute = 4;  // as a pipe, and as a wave's stage

  explicit StreamBuilder(sqtt::Generation generation) : generation_(generation) {}

  // The time of the tokens that follow.
  StreamBuilder& at(std::uint64_t cycles);

  StreamBuilder& raw(std::uint64_t token, unsigned length_bits);
  StreamBuilder& waveStart(const WaveSlot& where, std::uint64_t stage = kAsyncCompute, std::uint64_t count = 127);
  StreamBuilder& waveEnd(const WaveSlot& where);
  StreamBuilder& instruction(std::uint64_t slot, std::uint64_t op);
  StreamBuilder& write(std::uint64_t address, std::uint64_t value, std::uint64_t context = 0, std::uint64_t pipe = 0);
  StreamBuilder& marker(const std::vector<std::uint32_t>& words, std::uint64_t pipe = 0);
  StreamBuilder& pushLabel(std::string_view text);
  StreamBuilder& draw(std::uint64_t context, std::uint64_t sync_id = 0);
  StreamBuilder& dispatch(std::uint64_t pipe = kAsyncCompute);
  StreamBuilder& issueEvent(std::uint64_t id);
  StreamBuilder& eventAtBottom(std::uint64_t id);
  StreamBuilder& sync(std::uint64_t stage, std::uint64_t sync_id);
  StreamBuilder& clockSample(std::uint64_t ticks);
  StreamBuilder& losePackets();

  std::string build() const;

 private:
  struct Timed {
    std::uint64_t cycles;
    std::uint64_t token;
    unsigned length_bits;
  };

  bool is(sqtt::Generation generation) const { return generation_ == generation; }
  unsigned timestampBits() const { return is(sqtt::Generation::kGfx11) ? 48 : 64; }

  sqtt::Generation generation_;
  std::uint64_t cycles_ = 0;
  std::vector<Timed> tokens_;
};

}  // namespace rollscope::test
