#pragma once

#include <cstdint>
#include <vector>

#include "core/analysis/rolls/capture_schedule.h"

namespace rollscope {

// Which of the rolls that wrote a state: the four counts of a Cause.
enum class RollRole : std::uint8_t { kInvolved, kRedundant, kWhollyRedundant, kSoleCause };

// Each part that is set narrows the list.
struct RollFilter {
  StateMask states = 0;
  RollRole role = RollRole::kInvolved;
  std::optional<LabelId> label;
  std::optional<PipelineId> pipeline;
};

struct ListedRoll {
  EventIndex event = 0;
  std::int64_t stall_cycles = 0;
};

struct RollList {
  std::uint64_t total = 0;
  std::vector<ListedRoll> rolls;  // the longest stalls first, then in order; at most the limit asked for
};

RollList listRolls(const Capture& capture, const CaptureSchedule& schedule, const RollFilter& filter,
                   std::size_t limit);

}  // namespace rollscope
