#include "core/load/packets/barrier_reader.h"

#include <initializer_list>

#include "core/model/frame_parts.h"

namespace rollscope {
namespace {

struct ActionBit {
  int bit;
  std::uint32_t action;
};

std::uint32_t actionsIn(std::uint32_t word, std::initializer_list<ActionBit> bits) {
  std::uint32_t actions = 0;
  for (const ActionBit& each : bits) {
    actions |= (word >> each.bit & 1) * each.action;
  }
  return actions;
}

std::uint32_t eventActions(std::uint32_t word) {
  switch (pm4::eventTypeOf(word)) {
    case pm4::kCsPartialFlush:
      return kWaitCs;
    case pm4::kVsPartialFlush:
      return kWaitVs;
    case pm4::kPsPartialFlush:
      return kWaitPs;
    case pm4::kFlushAndInvCbMeta:
      return kFlushCbMeta;
    case pm4::kFlushAndInvDbMeta:
      return kFlushDbMeta;
    case pm4::kFlushAndInvCbDataTs:
      return kFlushCb;
    case pm4::kFlushAndInvDbDataTs:
      return kFlushDb;
    case pm4::kCacheFlushAndInvTsEvent:
      return kFlushCb | kFlushDb;
    case pm4::kVgtFlushEvent:
      return kVgtFlush;
    default:
      return 0;
  }
}

}  // namespace

std::uint32_t BarrierReader::release(std::uint32_t control) const {
  std::uint32_t caches = 0;
  if (family_ >= Family::kGfx10) {
    caches = actionsIn(control, {{13, kInvL2Meta}, {14, kInvVector}, {15, kInvGl1}, {20, kInvL2}, {21, kWriteBackL2}}) |
             (family_ >= Family::kGfx11 ? actionsIn(control, {{30, kInvScalar}}) : 0);
  } else if (bitsOf(control, 21, 21) != 0) {
    caches = kInvL2Meta;  // this bit narrows the others to metadata
  } else {
    caches = actionsIn(control, {{15, kWriteBackL2}, {16, kInvVector}, {17, kInvL2}});
  }
  return eventActions(control) | caches;
}

std::uint32_t BarrierReader::acquire(const pm4::Packet& packet) const {
  const std::uint32_t control = packet.word(0);
  if (family_ < Family::kGfx10) {
    return actionsIn(control, {{18, kWriteBackL2},
                               {22, kInvVector},
                               {23, kInvL2},
                               {25, kFlushCb},
                               {26, kFlushDb},
                               {27, kInvScalar},
                               {29, kInvInstruction}}) |
           (bitsOf(control, 14, 6) != 0 ? kWaitTargets : BarrierAction());
  }
  constexpr std::uint32_t kWaits[] = {kWaitEop, kWaitPs, kWaitCs, 0};
  return (pm4::waitsForIdle(packet, family_ >= Family::kGfx11) ? kWaits[bitsOf(control, 15, 14)] : 0) |
         actionsIn(packet.word(6), {{0, kInvInstruction},
                                    {1, kInvInstruction},
                                    {5, kInvL2Meta},
                                    {7, kInvScalar},
                                    {8, kInvVector},
                                    {9, kInvGl1},
                                    {14, kInvL2},
                                    {15, kWriteBackL2}});
}

std::uint32_t BarrierReader::actionsOf(const pm4::Packet& packet) {
  using enum pm4::Opcode;
  switch (packet.opcode) {
    case kEventWrite:
      return eventActions(packet.word(0));
    case kReleaseMem:
    case kEventWriteEop:
      fence_ = packet.word(packet.opcode == kReleaseMem ? 2 : 1);
      return release(packet.word(0));
    case kWaitRegMem:
      return packet.word(1) == fence_ ? kWaitEop : BarrierAction();
    case kAcquireMem:
    case kSurfaceSync:
      return acquire(packet);
    case kPfpSyncMe:
      return kSyncPfp;
    default:
      return 0;
  }
}

}  // namespace rollscope
