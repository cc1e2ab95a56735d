#include "core/analysis/rolls/roll_filter.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "core/analysis/rolls/habits.h"

namespace rollscope {
namespace {

bool playsRole(const ChangeSet& set, bool redundant_roll, const RollFilter& filter) {
  const StateMask states = filter.states != 0 ? filter.states : ~StateMask{0};
  const StateMask written = set.written_states & states;
  switch (filter.role) {
    case RollRole::kInvolved:
      return filter.states == 0 || written != 0;
    case RollRole::kRedundant:
      return (written & ~set.changed_states) != 0;
    case RollRole::kWhollyRedundant:
      return redundant_roll && (filter.states == 0 || written != 0);
    case RollRole::kSoleCause:
      return std::has_single_bit(set.changed_states) && (set.changed_states & states) != 0;
  }
  return false;
}

bool passesFilter(const Block& block, std::size_t row, const RollFilter& filter) {
  return block.rolls && block.has(row, kRolled) &&
         (!filter.label || *filter.label == valueAt(block.events.label, row)) &&
         (!filter.pipeline || *filter.pipeline == valueAt(block.events.pipeline, row)) &&
         playsRole(block.rolls->setOf(row), block.has(row, kRedundant), filter);
}

std::vector<EventIndex> eventsOfHabit(const TableSource& source, const Habit& habit) {
  HabitFinder finder(true);
  forEachBlockInScope(
      source, [&](const Block& block) { finder.add(*source.capture, block, std::vector<double>(block.size())); });
  return finder.eventsOf(habit, source.capture->names);
}

}  // namespace

Result<Table> rolledDraws(const TableSource& source, const RollFilter& filter) {
  const std::vector<EventIndex> of_habit =
      filter.habit ? eventsOfHabit(source, *filter.habit) : std::vector<EventIndex>();
  return makeTable("events", source).map([&](Table events) {
    return withEvents(std::move(events), *source.capture, [&](const EventRef& event) {
      return passesFilter(*event.block, event.row, filter) &&
             (!filter.habit ||
              std::binary_search(of_habit.begin(), of_habit.end(), event.block->first_event + event.row));
    });
  });
}

}  // namespace rollscope
