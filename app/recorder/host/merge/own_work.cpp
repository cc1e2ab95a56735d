#include "app/recorder/host/merge/own_work.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "app/recorder/protocol/tags.h"

namespace rollscope::recorder {
namespace {

bool isWorkOrWait(pm4::Opcode opcode) {
  using enum pm4::Opcode;
  switch (opcode) {
    case kAcquireMem:
    case kDmaData:
    case kEventWrite:
    case kEventWriteEop:
    case kPfpSyncMe:
    case kReleaseMem:
    case kSurfaceSync:
    case kWaitRegMem:
      return true;
    default:
      return pm4::roleOf(opcode) == pm4::Role::kDispatch;
  }
}

}  // namespace

SharedWords withoutOwnWork(const SharedWords& packets) {
  std::vector<std::uint32_t> kept;
  std::size_t copied = 0;
  const auto keep_until = [&](std::size_t end) {
    const Words run = packets.subspan(copied, end - copied);
    kept.insert(kept.end(), run.begin(), run.end());
  };
  Owner owner = Owner::kProgram;
  pm4::forEachPacket(packets, [&](const pm4::Packet& packet) {
    const std::optional<Owner> next = readOwner(packet);
    owner = next.value_or(owner);
    if (next || (owner != Owner::kProgram && isWorkOrWait(packet.opcode))) {
      keep_until(packet.offset);
      copied = packet.end();
    }
  });
  if (copied == 0 || owner == Owner::kLayerAlone) {
    return copied == 0 ? packets : SharedWords();
  }
  keep_until(packets.size());
  return SharedWords(std::move(kept));
}

}  // namespace rollscope::recorder
