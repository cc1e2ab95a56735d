#include "core/load/packets/blame.h"

#include <unordered_map>

#include "core/hardware/state_calls.h"

namespace rollscope {

void narrowBlameToCalls(const Names& names, Block& block) {
  if (!block.rolls || block.events.calls.empty()) {
    return;
  }
  RollColumns& rolls = *block.rolls;
  std::unordered_map<std::uint64_t, std::uint32_t> narrowed;  // by set and list of calls
  for (std::size_t row = 0; row < block.size(); ++row) {
    std::uint32_t& set = rolls.change_set[row];
    const StringId calls = block.events.calls[row];
    if (set == 0 || calls == 0) {
      continue;
    }
    const auto [entry, is_new] = narrowed.try_emplace(std::uint64_t{set} << 32 | calls, set);
    if (is_new) {
      const StateMask written = rolls.sets[set].written_states;
      const StateMask meant = rolls.sets[set].changed_states | (written & StateCalls(names.text(calls)).named());
      if (meant != 0 && meant != written) {
        entry->second = rolls.sets.size();
        rolls.sets.push_back(ChangeSet(rolls.sets[set]));
        rolls.sets.back().written_states = meant;
      }
    }
    set = entry->second;
  }
}

}  // namespace rollscope
