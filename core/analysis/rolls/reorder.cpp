#include "core/analysis/rolls/reorder.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace rollscope {
namespace {

bool isMovable(const Block& block, std::size_t row) { return block.isDraw(row) && !block.has(row, kOrderDependent); }

// States keep the order of their first draws, and each state's draws keep theirs.
std::optional<SortedRun> sortRun(const Block& block, std::uint32_t first, std::uint32_t end,
                                 std::vector<ModelStep>& steps) {
  const std::vector<std::uint64_t>& keys = block.rolls->state_key;
  std::unordered_map<std::uint64_t, std::uint32_t> groups;
  std::vector<std::uint32_t> group_of(end - first);
  std::vector<std::uint32_t> starts{0};
  std::uint32_t saved = 0;
  for (std::uint32_t row = first; row < end; ++row) {
    const auto [entry, is_new] = groups.try_emplace(keys[row], groups.size());
    group_of[row - first] = entry->second;
    starts.resize(groups.size() + 1);
    ++starts[entry->second + 1];
    saved += static_cast<std::uint32_t>(!is_new && keys[row] != keys[row - 1]);
  }
  if (saved == 0) {
    return std::nullopt;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> next = starts;
  const bool first_rolls = steps[first].rolls;
  for (std::uint32_t row = first; row < end; ++row) {
    const std::uint32_t group = group_of[row - first];
    const bool leads = next[group] == starts[group];
    const bool rolls = row == first ? first_rolls : leads || (block.has(row, kRolled) && keys[row] == keys[row - 1]);
    steps[first + next[group]++] = {row, rolls};
  }
  // The next draw may have relied on the state that used to come last.
  std::size_t after = end;
  while (after < block.size() && !block.isDraw(after)) {
    ++after;
  }
  if (after < block.size() && !steps[after].rolls && keys[after] != keys[steps[end - 1].row]) {
    steps[after].rolls = true;
    --saved;
  }
  return SortedRun{first, end, static_cast<std::uint32_t>(groups.size()), saved};
}

}  // namespace

std::vector<ModelStep> stepsWithoutRedundantRolls(const Block& block) {
  std::vector<ModelStep> steps = recordedSteps(block);
  for (ModelStep& step : steps) {
    step.rolls = step.rolls && !block.has(step.row, kRedundant);
  }
  return steps;
}

SortedSteps stepsSortedByState(const Block& block) {
  SortedSteps sorted{recordedSteps(block)};
  for (std::uint32_t first = 0, end = 1; first < block.size(); first = end++) {
    while (isMovable(block, first) && end < block.size() && isMovable(block, end) && !block.has(end, kStartsPass)) {
      ++end;
    }
    if (const auto run = end - first > 2 ? sortRun(block, first, end, sorted.steps) : std::nullopt) {
      sorted.runs.push_back(*run);
    }
  }
  return sorted;
}

}  // namespace rollscope
