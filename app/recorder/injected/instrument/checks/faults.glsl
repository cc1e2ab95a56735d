// An invocation keeps its first fault, which takes no branch, and reports it as it ends. faults.h reads the table.
#include "control.glsl"
#include "result_layout.h"

uvec3 fault;  // its key, or zero; its value and its limit

void beginFaults() { fault = uvec3(0u); }

void noteFault(const bool happened, const uint key, const uint value, const uint limit) {
  fault = mix(fault, uvec3(key, value, limit), bvec3(all(bvec2(happened, fault.x == 0u))));
}

void reportFault(const uint group, const uint thread) {
  if (fault.x == 0u) {
    return;
  }
  uint entry = 0u;
  [[dont_unroll]] for (; entry < kFaultTableWords; entry += kFaultWords) {
    const uint key = atomicCompSwap(RESULTS[entry + kFaultKey], 0u, fault.x);
    if (key == 0u || key == fault.x) {
      break;
    }
  }
  if (entry < kFaultTableWords) {
    const uint example = atomicCompSwap(RESULTS[entry + kFaultGroup], 0u, group + 1u);
    if (example == 0u) {
      RESULTS[entry + kFaultThread] = thread;
      RESULTS[entry + kFaultValue] = fault.y;
      RESULTS[entry + kFaultLimit] = fault.z;
    }
    atomicAdd(RESULTS[entry + (example == 0u || example == group + 1u ? kFaultCountInGroup : kFaultCountElsewhere)], 1u);
  }
}
