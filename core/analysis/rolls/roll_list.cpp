#include "core/analysis/rolls/roll_list.h"

#include <algorithm>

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

RollList listRolls(const Capture& capture, const CaptureSchedule& schedule, const RollFilter& filter,
                   std::size_t limit) {
  RollList list;
  for (std::size_t index = 0; index < capture.blocks.size(); ++index) {
    const Block& block = *capture.blocks[index];
    for (std::size_t row = 0; row < block.size(); ++row) {
      if (passesFilter(block, row, filter)) {
        const EventIndex event = block.first_event + row;
        const Stall* stall = schedule.blocks[index] ? schedule.blocks[index]->stallOf(event) : nullptr;
        list.rolls.push_back({event, stall != nullptr ? stall->end - stall->start : 0});
      }
    }
  }
  list.total = list.rolls.size();
  const auto before = [](const ListedRoll& a, const ListedRoll& b) {
    return a.stall_cycles != b.stall_cycles ? a.stall_cycles > b.stall_cycles : a.event < b.event;
  };
  if (list.rolls.size() > limit) {
    std::nth_element(list.rolls.begin(), list.rolls.begin() + static_cast<std::ptrdiff_t>(limit), list.rolls.end(),
                     before);
    list.rolls.resize(limit);
    list.rolls.shrink_to_fit();
  }
  std::sort(list.rolls.begin(), list.rolls.end(), before);
  return list;
}

}  // namespace rollscope
