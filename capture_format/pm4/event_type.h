// The events that flow through the graphics pipeline (VGT_EVENT_TYPE), in packets and thread traces, by Mesa's names.
#pragma once

#include <cstdint>

namespace rollscope::pm4 {

// The context register whose first field is the event type. The register tables name all of them.
inline constexpr std::uint16_t kVgtEventInitiator = 0x2A4;
inline constexpr std::uint32_t kEventTypeCount = 64;

enum EventType : std::uint32_t {
  kSampleStreamoutStats1 = 0x01,
  kSampleStreamoutStats2 = 0x02,
  kSampleStreamoutStats3 = 0x03,
  kContextDone = 0x05,
  kCsPartialFlush = 0x07,
  kVsPartialFlush = 0x0F,
  kPsPartialFlush = 0x10,
  kCacheFlushAndInvTsEvent = 0x14,
  kZpassDone = 0x15,  // WAIT_SYNC from gfx11
  kCacheFlushAndInvEvent = 0x16,
  kSampleStreamoutStats = 0x20,
  kVgtFlushEvent = 0x24,
  kDbCacheFlushAndInv = 0x2A,
  kFlushAndInvDbDataTs = 0x2B,
  kFlushAndInvDbMeta = 0x2C,
  kFlushAndInvCbDataTs = 0x2D,
  kFlushAndInvCbMeta = 0x2E,
  kCsDone = 0x2F,
  kThreadTraceMarker = 0x35,
  kPixelPipeStatDump = 0x39,
};

// From the first word of EVENT_WRITE or RELEASE_MEM.
constexpr EventType eventTypeOf(std::uint32_t word) { return static_cast<EventType>(word % kEventTypeCount); }

}  // namespace rollscope::pm4
