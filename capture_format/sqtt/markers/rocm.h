// What ROCm's profiler writes to the marker registers, in a protocol of its own.
#pragma once

#include <cstdint>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::markers {

inline constexpr std::uint32_t kRocmAnnouncement = 0x434F5200;

struct RocmLoad {
  std::uint64_t id = 0;  // as in the name of the code object's file
  std::uint64_t address = 0;
};

std::vector<RocmLoad> rocmLoads(const sqtt::EngineTrace& stream);

}  // namespace rollscope::markers
