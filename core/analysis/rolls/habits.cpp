#include "core/analysis/rolls/habits.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/analysis/rolls/draw_state.h"
#include "core/hardware/state_calls.h"

namespace rollscope {
namespace {

// Two pipelines alternate if one gives way to the other this often in a frame.
constexpr std::uint64_t kSwitchesToAlternate = 4;

using CallCounts = std::map<std::string_view, std::uint64_t>;

std::string habitWords(const Habit& habit, bool by_pipeline) {
  const std::string states = habit.states != 0 ? describeStates(habit.states, 4) : "unnamed state";
  const bool several = std::popcount(habit.states) > 1;
  if (!habit.pipelines.empty()) {
    const auto bare = [](const std::string& name) { return name.starts_with("pipeline ") ? name.substr(9) : name; };
    return fmt::format("pipelines {} and {} alternate; {} {}", bare(habit.pipelines[0]), bare(habit.pipelines[1]),
                       habit.redundant ? "each rewrites the same" : "they differ in", states);
  }
  if (by_pipeline) {
    return fmt::format(
        "{} {}", habit.redundant ? "binding a pipeline rewrites the same" : "the next pipeline differs in", states);
  }
  return states + (habit.redundant ? (several ? " are set again, unchanged" : " is set again, unchanged")
                                   : (several ? " change" : " changes"));
}

}  // namespace

void HabitFinder::add(const Block& block, std::span<const double> loss) {
  knows_calls_ |= !block.events.calls.empty();
  auto entry = ways_.end();
  for (std::size_t row = 0; row < block.size(); ++row) {
    if (!block.isDraw(row)) {
      continue;
    }
    const PipelineId previous = std::exchange(pipeline_, valueAt(block.events.pipeline, row));
    if (!block.has(row, kRolled) || !block.counts(row)) {
      continue;
    }
    Way way{block.rolls->setOf(row).blamedStates(), block.has(row, kRedundant), valueAt(block.events.calls, row)};
    if (previous != pipeline_ && previous != 0 && pipeline_ != 0) {
      std::tie(way.from, way.to) = std::minmax(previous, pipeline_);
    }
    if (entry == ways_.end() || entry->first != way) {
      entry = ways_.try_emplace(way, Tally{.first_event = block.first_event + row}).first;
    }
    Tally& tally = entry->second;
    tally.frames += std::exchange(tally.last_frame, block.frame) != block.frame || tally.rolls == 0 ? 1 : 0;
    ++tally.rolls;
    tally.lost_cycles += loss[row];
  }
}

std::vector<Habit> HabitFinder::habits(const Names& names) const {
  struct Merged {
    Habit habit;
    CallCounts calls;
  };
  // By states, redundancy, whether a pipeline brings them, and the pair that alternates.
  std::map<std::tuple<StateMask, bool, bool, PipelineId, PipelineId>, Merged> merged;
  for (const auto& [way, tally] : ways_) {
    const StateCalls calls(names.text(way.calls));
    const bool by_pipeline = calls.leavesToPipeline(way.states);
    const bool alternate = by_pipeline && way.from != 0 && tally.rolls >= 2 * kSwitchesToAlternate * tally.frames;
    const auto [entry, is_new] =
        merged.try_emplace({way.states, way.redundant, by_pipeline, alternate ? way.from : 0, alternate ? way.to : 0});
    Habit& habit = entry->second.habit;
    if (is_new) {
      habit = {.states = way.states, .redundant = way.redundant, .first_event = tally.first_event};
      if (alternate) {
        habit.pipelines = {names.pipelineName(way.from), names.pipelineName(way.to)};
      }
      habit.words = habitWords(habit, by_pipeline);
    }
    habit.rolls += tally.rolls;
    habit.lost_cycles += tally.lost_cycles;
    habit.first_event = std::min(habit.first_event, tally.first_event);
    CallCounts made;
    forEachState(way.states, [&, rolls = tally.rolls](StateId state) { made[calls.callFor(state)] = rolls; });
    for (const auto& [call, rolls] : made) {
      entry->second.calls[call] += rolls;
    }
  }
  std::vector<Habit> found;
  for (auto& [key, entry] : merged) {
    for (const auto& [call, rolls] : entry.calls) {
      if (!call.empty() && rolls * 4 > entry.habit.rolls) {
        entry.habit.calls.emplace_back(call);
      }
    }
    found.push_back(std::move(entry.habit));
  }
  std::stable_sort(found.begin(), found.end(), [](const Habit& a, const Habit& b) {
    return std::tie(a.lost_cycles, a.rolls) > std::tie(b.lost_cycles, b.rolls);
  });
  return found;
}

std::vector<std::optional<std::string>> HabitFinder::callsByState(const Names& names) const {
  std::vector<CallCounts> counts(apiStates().size());
  for (const auto& [way, tally] : ways_) {
    const StateCalls calls(names.text(way.calls));
    forEachState(way.states, [&, rolls = tally.rolls](StateId state) { counts[state][calls.callFor(state)] += rolls; });
  }
  std::vector<std::optional<std::string>> commonest(counts.size());
  for (std::size_t state = 0; knows_calls_ && state < counts.size(); ++state) {
    const auto most = std::max_element(counts[state].begin(), counts[state].end(),
                                       [](const auto& a, const auto& b) { return a.second < b.second; });
    if (most != counts[state].end()) {
      commonest[state] = most->first;
    }
  }
  return commonest;
}

std::string_view habitCure(const Habit& habit) {
  if (!habit.pipelines.empty()) {
    return "draw all that uses one before the other";
  }
  if (!habit.redundant) {
    return "sort draws by state, or merge small ones";
  }
  return !habit.calls.empty() && habit.calls[0].starts_with("vkCmdBeginRender")
             ? "merge the passes, which begin again on the same targets"
             : "keep a copy of the last value, and skip the call if it would change nothing";
}

}  // namespace rollscope
