#pragma once

#include <cstddef>

#include "capture_format/rscap/hazards.proto.h"
#include "capture_format/rscap/shader_summary.h"

// What command buffers did to buffers, as the messages of hazards.proto.
namespace rollscope::hazards {

inline constexpr const char* kExecutionType = Execution::kType;
inline constexpr std::size_t kRaceKinds = 3;

}  // namespace rollscope::hazards
