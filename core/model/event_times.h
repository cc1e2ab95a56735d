#pragma once

#include <optional>

#include "core/model/capture.h"

namespace rollscope {

// An event's place in time, from the best evidence that its block has. What is unknown stays empty.
struct EventTimes {
  std::optional<std::int64_t> start_ns;  // from the start of the capture
  std::optional<std::int64_t> end_ns;
  std::optional<Basis> basis;  // of those two
  std::optional<std::uint8_t> context;
  std::optional<std::int64_t> stall_ns;  // always modelled
};

// The earliest measured time in the capture's blocks; 0 if there is none.
std::int64_t measuredOriginNs(const Capture& capture);

// `schedule` is the block's, or null.
EventTimes eventTimes(const Block& block, const Schedule* schedule, std::size_t row, std::int64_t origin_ns);

}  // namespace rollscope
