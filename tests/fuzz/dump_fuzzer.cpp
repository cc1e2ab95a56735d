#include <cstdint>
#include <cstdlib>

#include "capture_format/pm4/packet.h"
#include "capture_format/pm4/pal_dump.h"
#include "capture_format/pm4/text/umr_dump.h"
#include "capture_format/pm4/text/word_dump.h"

// Gives any input to the readers of Mesa's, PAL's and umr's dumps, each of which promises whole packets.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const Bytes bytes(data, size);
  const auto find_register = [](std::string_view name) {
    return name.size() % 2 == 0 ? Result<pm4::RegisterId>(name.size() % 1024) : fail("there is none");
  };
  pm4::umrChip(bytes);
  for (const pm4::ParsedPackets& parsed : {pm4::parseWordDump(pm4::TextLines(bytes)), pm4::parsePalDump(bytes),
                                           pm4::parseUmrDump(pm4::TextLines(bytes), find_register)}) {
    if (pm4::forEachPacket(parsed.words, [](const pm4::Packet&) {}) != parsed.words.size()) {
      std::abort();
    }
  }
  return 0;
}
