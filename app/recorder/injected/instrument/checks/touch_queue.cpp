#include "app/recorder/injected/instrument/checks/touch_queue.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "app/recorder/injected/instrument/checks/result_layout.h"

namespace rollscope::spirv {
namespace {

// Follows the most entries that any path through a function can have added to the queue.
class DrainPlacer {
 public:
  DrainPlacer(const Module& module, const QueueUses& uses) : module_(module), uses_(uses) {}

  QueueDrains place(Id entry_function) {
    demandOf(entry_function);
    return std::move(drains_);
  }

 private:
  // A function that orders asks for the whole queue, so that it starts with an empty one.
  struct Demand {
    std::uint32_t room = 0;
    std::uint32_t left = 0;  // entries, afterwards
  };

  Demand demandOf(Id function) {
    if (demands_.try_emplace(function).second) {
      const Demand demand = walk(function);
      demands_[function] = demand;
    }
    return demands_[function];
  }

  Demand walk(Id function) {
    Demand whole;
    std::uint32_t queued = 0;
    for (const Instruction& instruction : module_.function(function)) {
      const Op op = instruction.op();
      const auto found = uses_.find(&instruction);
      const QueueUse use = found != uses_.end() ? found->second : QueueUse();
      const Demand own = op == Op::OpFunctionCall ? demandOf(instruction[3]) : Demand{use.entries, use.entries};
      if (queued + own.room > shadow::kQueueEntries) {
        drains_.for_room.push_back(&instruction);
        queued = 0;
      }
      whole.room = std::max(whole.room, use.orders ? shadow::kQueueEntries : queued + own.room);
      queued += own.left;
      if (use.orders && std::exchange(queued, 0) != 0) {
        drains_.for_order.push_back(&instruction);
      } else if (op == Op::OpLabel) {
        passed_.insert(instruction.result);
        queued = queued_at_[instruction.result];
      } else if (op == Op::OpBranch || op == Op::OpBranchConditional || op == Op::OpSwitch) {
        branch(instruction, queued);
      } else if (op == Op::OpReturn || op == Op::OpReturnValue) {
        whole.left = std::max(whole.left, queued);
      }
    }
    return whole;
  }

  // No branch back may bring more than its target was planned for. An operand that is no label does no harm here.
  void branch(const Instruction& instruction, std::uint32_t queued) {
    const Words targets = instruction.from(1);
    if (std::any_of(targets.begin(), targets.end(),
                    [&](Id target) { return passed_.contains(target) && queued > queued_at_[target]; })) {
      const Instruction* previous = &instruction - 1;
      const bool is_merge = previous->op() == Op::OpLoopMerge || previous->op() == Op::OpSelectionMerge;
      drains_.for_room.push_back(is_merge ? previous : &instruction);
      return;
    }
    for (const Id target : targets) {
      queued_at_[target] = std::max(queued_at_[target], queued);
    }
  }

  const Module& module_;
  const QueueUses& uses_;
  std::unordered_map<Id, Demand> demands_;
  std::unordered_map<Id, std::uint32_t> queued_at_;  // by label
  std::unordered_set<Id> passed_;
  QueueDrains drains_;
};

}  // namespace

QueueDrains placeDrains(const Module& module, Id entry_function, const QueueUses& uses) {
  return DrainPlacer(module, uses).place(entry_function);
}

}  // namespace rollscope::spirv
