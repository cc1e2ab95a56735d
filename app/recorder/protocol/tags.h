// Recognises, among packets, the tags with which the layer brackets a command.
#pragma once

#include <optional>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/pm4/packet.h"

namespace rollscope::recorder {

struct Tag {
  std::uint32_t value = 0;
  bool begins = false;
};

// A top-of-pipe buffer marker is one COPY_DATA from an immediate value (source 5) to memory.
inline std::optional<Tag> readTag(const pm4::Packet& packet) {
  if (packet.opcode != pm4::Opcode::kCopyData || bitsOf(packet.word(0), 3, 0) != 5 ||
      bitsOf(packet.word(0), 11, 8) == 0) {
    return std::nullopt;
  }
  const std::uint32_t offset = packet.word(3) % kTagPageBytes;
  if (offset != kTagBeginOffset && offset != kTagEndOffset) {
    return std::nullopt;
  }
  return Tag{packet.word(1), offset == kTagBeginOffset};
}

}  // namespace rollscope::recorder
