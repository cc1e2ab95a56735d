#include "core/analysis/rolls/roll_filter.h"

#include <bit>
#include <utility>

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

}  // namespace

Result<Table> rolledDraws(const TableSource& source, const RollFilter& filter) {
  return makeTable("events", source).map([&](Table events) {
    return withEvents(std::move(events), *source.capture,
                      [&](const EventRef& event) { return passesFilter(*event.block, event.row, filter); });
  });
}

}  // namespace rollscope
