// What command buffers did to buffers, as the messages of hazards.proto.
#pragma once

#include <cstddef>
#include <cstdint>

#include "capture_format/rscap/hazards.proto.h"
#include "capture_format/rscap/shader_summary.h"

namespace rollscope::hazards {

inline constexpr const char* kExecutionType = Execution::kType;
inline constexpr std::size_t kRaceKinds = 3;

// The checks of `record --check`, as bits, and by bit the rules that they are named after.
inline constexpr std::uint32_t kCheckRaces = 1;
inline constexpr std::uint32_t kCheckBounds = 2;
inline constexpr std::uint32_t kCheckInitialised = 4;
inline constexpr std::uint32_t kCheckBarriers = 8;
inline constexpr std::uint32_t kCheckHost = 16;
inline constexpr std::uint32_t kAllChecks = 31;
inline constexpr const char* kCheckNames[] = {"workgroup-race", "out-of-bounds", "uninitialised-read",
                                              "divergent-barrier", "host-race"};
// Not one to choose: what was reached by device address, which tells of missing barriers.
inline constexpr std::uint32_t kCheckReaches = 1 << 16;

}  // namespace rollscope::hazards
