// Drivers inline every call, and compile a shader with hundreds of copies of the shadow's code very slowly. So in a
// large shader an access only joins its invocation's queue. This finds the few places where that has to be drained.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

struct QueueUse {
  std::uint32_t entries = 0;  // at most shadow::kQueueEntries
  bool orders = false;        // other invocations may count on all earlier marks once it has run
};

using QueueUses = std::unordered_map<const Instruction*, QueueUse>;

// Each is drained ahead of its instruction. The end of the shader is not listed.
struct QueueDrains {
  std::vector<const Instruction*> for_room;   // before its own entries join
  std::vector<const Instruction*> for_order;  // after they have
};

QueueDrains placeDrains(const Module& module, Id entry_function, const QueueUses& uses);

}  // namespace rollscope::spirv
