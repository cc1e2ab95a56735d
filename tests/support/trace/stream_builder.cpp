#include "tests/support/trace/stream_builder.h"

#include <algorithm>
#include <cstring>

namespace rollscope::test {

using enum sqtt::Generation;

StreamBuilder& StreamBuilder::at(std::uint64_t cycles) {
  cycles_ = cycles;
  return *this;
}

StreamBuilder& StreamBuilder::raw(std::uint64_t token, unsigned length_bits) {
  tokens_.push_back({cycles_, token, length_bits});
  return *this;
}

StreamBuilder& StreamBuilder::waveStart(const WaveSlot& where, std::uint64_t stage, std::uint64_t count) {
  const std::uint64_t fields =
      is(kGfx12) ? where.slot << 15 | stage << 20 : where.slot << 13 | (stage == kAsyncCompute ? 32 : stage) << 18;
  return raw(0b01100 | where.array << 7 | where.simd << 8 | where.unit << 10 | fields | count << 25, 32);
}

StreamBuilder& StreamBuilder::waveEnd(const WaveSlot& where) {
  return raw(0b10101 | where.array << 8 | where.simd << 9 | where.unit << 11 | where.slot << 15, 20);
}

StreamBuilder& StreamBuilder::instruction(std::uint64_t slot, std::uint64_t op) {
  return raw(0b010 | (slot | op << 5) << (is(kGfx12) ? 7 : 8), 20);
}

StreamBuilder& StreamBuilder::write(std::uint64_t address, std::uint64_t value, std::uint64_t context,
                                    std::uint64_t pipe) {
  return raw(0b1001 | pipe << 7 | context << 12 | (address < 0x100 ? 1 << 15 : 0) | address << 16 | value << 32, 64);
}

StreamBuilder& StreamBuilder::marker(const std::vector<std::uint32_t>& words, std::uint64_t pipe) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    write(0xC342 + i % 2, words[i], 0, pipe);
  }
  return *this;
}

StreamBuilder& StreamBuilder::pushLabel(std::string_view text) {
  std::vector<std::uint32_t> words = {5 | 2 << 12, static_cast<std::uint32_t>(text.size())};
  words.resize(2 + (text.size() + 3) / 4);
  std::memcpy(&words[2], text.data(), text.size());
  return marker(words);
}

StreamBuilder& StreamBuilder::draw(std::uint64_t context, std::uint64_t sync_id) {
  return raw(0b1110001 | 1 << 18 | context << 44 | sync_id % 1024 << 52, 64);
}

StreamBuilder& StreamBuilder::dispatch(std::uint64_t pipe) {
  return raw(0b1110001 | pipe << 14 | 2 << 18 | std::uint64_t{0x8045} << 20, 64);
}

StreamBuilder& StreamBuilder::issueEvent(std::uint64_t id) { return raw(0b1110001 | id << 20, 64); }

StreamBuilder& StreamBuilder::eventAtBottom(std::uint64_t id) {
  return raw(0b01100001 | 1 << 11 | 2 << 12 | id << 18, 24);
}

StreamBuilder& StreamBuilder::sync(std::uint64_t stage, std::uint64_t sync_id) {
  return raw(0b11100001 | stage << 14 | sync_id % 1024 << 20, 32);
}

StreamBuilder& StreamBuilder::clockSample(std::uint64_t ticks) {
  return raw(1 | (is(kGfx10) ? 2 << 14 | ticks << 16 : (is(kGfx11) ? 1 << 9 : 1 << 7) | ticks << 12), timestampBits());
}

StreamBuilder& StreamBuilder::losePackets() {
  return is(kGfx10) ? raw(0b1010001 | 1 << 16, 24) : raw(1 | 1 << 8, timestampBits());
}

std::string StreamBuilder::build() const {
  std::string bytes;
  std::size_t nibbles = 0;
  const auto put = [&](std::uint64_t token, unsigned length_bits) {
    for (unsigned bit = 0; bit < length_bits; bit += 4, token >>= 4, ++nibbles) {
      bytes.resize(nibbles / 2 + 1);
      bytes.back() = static_cast<char>(bytes.back() | (token & 15) << nibbles % 2 * 4);
    }
  };
  put(0x11 | static_cast<unsigned>(generation_) << 7, 64);
  std::vector<Timed> tokens = tokens_;
  std::stable_sort(tokens.begin(), tokens.end(), [](const Timed& a, const Timed& b) { return a.cycles < b.cycles; });
  std::uint64_t now = 0;
  for (const Timed& timed : tokens) {
    const std::uint64_t delta = timed.cycles - now;
    if (delta >= 4 && delta < 20) {
      put(0b1000 | (delta - 4) << 4, 8);
    } else if (delta != 0) {
      put(1 | (is(kGfx10) ? 1 << 14 | delta << 16 : delta << 12), timestampBits());
    }
    put(timed.token, timed.length_bits);
    now = timed.cycles;
  }
  bytes.resize((bytes.size() + 31) / 32 * 32);
  return bytes;
}

}  // namespace rollscope::test
