// Numbers the hardware queue that a token comes from.
#pragma once

#include <cstdint>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::sqtt {

// Every generation tags a command with four bits: the pipe [1:0] and the micro-engine [3:2].
constexpr std::uint8_t queueNumber(std::uint64_t pipe_and_engine) {
  return static_cast<std::uint8_t>((pipe_and_engine & 3) + (pipe_and_engine > 3 ? kFirstComputeQueue : 0));
}

}  // namespace rollscope::sqtt
