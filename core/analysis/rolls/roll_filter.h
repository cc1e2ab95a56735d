// Picks the rolls behind one of the figures of a cause, a label or a pipeline.
#pragma once

#include <cstdint>
#include <optional>

#include "core/analysis/tables.h"

namespace rollscope {

// Which of the rolls that wrote a state: the four counts of a Cause.
enum class RollRole : std::uint8_t { kInvolved, kRedundant, kWhollyRedundant, kSoleCause };

// Each part that is set narrows the rolls.
struct RollFilter {
  StateMask states = 0;
  RollRole role = RollRole::kInvolved;
  std::optional<Habit> habit;  // one of the scope's report
  std::optional<LabelId> label;
  std::optional<PipelineId> pipeline;
};

// Those rows of the table of events.
Result<Table> rolledDraws(const TableSource& source, const RollFilter& filter);

}  // namespace rollscope
