// Recognises, among packets, the markers with which the layer brackets a command, and its own work.
#pragma once

#include <cstdint>
#include <optional>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/pm4/packet.h"

namespace rollscope::recorder {

struct Tag {
  std::uint32_t value = 0;
  bool begins = false;
};

// A top-of-pipe buffer marker is one COPY_DATA from an immediate value (source 5) to memory.
inline bool isMarkerAt(const pm4::Packet& packet, std::uint32_t offset) {
  return packet.opcode == pm4::Opcode::kCopyData && bitsOf(packet.word(0), 3, 0) == 5 &&
         bitsOf(packet.word(0), 11, 8) != 0 && packet.word(3) % kTagPageBytes == offset;
}

inline std::optional<Tag> readTag(const pm4::Packet& packet) {
  const bool begins = isMarkerAt(packet, kTagBeginOffset);
  return begins || isMarkerAt(packet, kTagEndOffset) ? std::optional(Tag{packet.word(1), begins}) : std::nullopt;
}

// A marker at this offset of the tags' page says whose work follows. A driver emits the flushes that are due before any
// marker, so each stays with the side that asked for it. Every submission starts as the program's.
inline constexpr std::uint32_t kOwnerOffset = 0xB54;

enum class Owner : std::uint32_t {
  kProgram = 0x52530001,
  kLayer,
  kLayerAlone,  // the whole submission, with the driver's preamble
};

inline std::optional<Owner> readOwner(const pm4::Packet& packet) {
  const Owner owner{packet.word(1)};
  return isMarkerAt(packet, kOwnerOffset) && owner >= Owner::kProgram && owner <= Owner::kLayerAlone
             ? std::optional(owner)
             : std::nullopt;
}

}  // namespace rollscope::recorder
