// Reads what a packet waits for, flushes and invalidates.
#pragma once

#include <cstdint>

#include "capture_format/pm4/packet.h"
#include "core/hardware/gpu.h"

namespace rollscope {

class BarrierReader {
 public:
  explicit BarrierReader(Family family) : family_(family) {}

  // BarrierAction bits; none for most packets. Packets must come in order.
  std::uint32_t actionsOf(const pm4::Packet& packet);

 private:
  std::uint32_t release(std::uint32_t control) const;
  std::uint32_t acquire(const pm4::Packet& packet) const;

  Family family_;
  std::uint32_t fence_ = 0;  // where the last end-of-pipe event writes; to wait on it is to wait for that event
};

}  // namespace rollscope
