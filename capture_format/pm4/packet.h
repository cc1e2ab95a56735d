// Walks and writes PM4 packets, which are what a Radeon's command processor executes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "capture_format/pm4/event_type.h"
#include "capture_format/pm4/opcode.h"
#include "capture_format/support/bytes.h"

namespace rollscope::pm4 {

// Padding that takes one word, whatever its count field says.
inline constexpr std::uint32_t kOneWordNop = 0xFFFF1000;
inline constexpr std::uint32_t kType2Filler = 0x80000000;

// In ACQUIRE_MEM's first word, from gfx11: wait for the pipeline ("PWS").
inline constexpr std::uint32_t kPipelineWaitBit = 1U << 17;

struct Packet {
  Opcode opcode = Opcode::kNop;
  Words body;
  std::size_t offset = 0;  // of the header, in words

  // Zero past the end, so a packet that is too short for its opcode is harmless.
  std::uint32_t word(std::size_t index) const { return index < body.size() ? body[index] : 0; }
  std::size_t end() const { return offset + 1 + body.size(); }
};

constexpr Opcode opcodeOf(std::uint32_t header) { return static_cast<Opcode>(bitsOf(header, 15, 8)); }

// The length in words of the packet that `header` opens, or 0 if it opens none. Bits 7:3 are reserved.
constexpr std::size_t packetWords(std::uint32_t header) {
  if ((header & 0xC00000F8) == 0xC0000000 && header != kOneWordNop) [[likely]] {
    return bitsOf(header, 29, 16) + 2;
  }
  return header == kOneWordNop || header == kType2Filler ? 1 : 0;
}

// Visits each whole packet in order; padding comes as a NOP with no body. Returns the offset at
// which it stopped, which is words.size() unless a header is bad or a packet runs past the end.
template <typename Visit>
std::size_t forEachPacket(Words words, Visit&& visit) {
  std::size_t offset = 0;
  while (offset < words.size()) {
    const std::uint32_t header = words[offset];
    const std::size_t size = packetWords(header);
    if (size == 0 || size > words.size() - offset) {
      break;
    }
    visit(Packet{size == 1 ? Opcode::kNop : opcodeOf(header), words.subspan(offset + 1, size - 1), offset});
    offset += size;
  }
  return offset;
}

// `body` holds between 1 and 16,383 words.
inline void appendPacket(std::vector<std::uint32_t>& words, Opcode opcode, Words body) {
  words.push_back(0xC0000000 | static_cast<std::uint32_t>(body.size() - 1) << 16 |
                  static_cast<std::uint32_t>(opcode) << 8);
  words.insert(words.end(), body.begin(), body.end());
}

inline void appendPacket(std::vector<std::uint32_t>& words, Opcode opcode, std::initializer_list<std::uint32_t> body) {
  appendPacket(words, opcode, Words(body.begin(), body.size()));
}

// Whether the command processor waits here until all earlier draws are done.
inline bool waitsForIdle(const Packet& packet, bool has_pipeline_waits) {
  switch (packet.opcode) {
    case Opcode::kWaitRegMem:
      return true;
    case Opcode::kEventWrite:
      return eventTypeOf(packet.word(0)) == kPsPartialFlush;
    case Opcode::kAcquireMem:
      return has_pipeline_waits && (packet.word(0) & kPipelineWaitBit) != 0;
    default:
      return false;
  }
}

}  // namespace rollscope::pm4
