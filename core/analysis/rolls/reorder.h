// The order and rolls that a block's events would have after a change to the program.
#pragma once

#include <vector>

#include "core/analysis/rolls/stall_model.h"

namespace rollscope {

std::vector<ModelStep> stepsWithoutRedundantRolls(const Block& block);

// Rows that sorting brought into a new order.
struct SortedRun {
  std::uint32_t first_row = 0;
  std::uint32_t end_row = 0;
  std::uint32_t states = 0;
  std::uint32_t rolls_saved = 0;
};

struct SortedSteps {
  std::vector<ModelStep> steps;
  std::vector<SortedRun> runs;
};

// Brings draws with equal state together. A draw stays within its pass, and never moves across a
// barrier, a dispatch or a draw whose result depends on order. Redundant rolls stay, since the
// program would go on making them.
SortedSteps stepsSortedByState(const Block& block);

}  // namespace rollscope
