#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

// No subgroup is narrower, and on lavapipe they run one after another, so each must read the clock.
const uint kTimedThreadStride = 4u;

void reportTimes(const uint group, const uint thread, const uint start, const uint end) {
  if (group < parameter(0u).x && thread % kTimedThreadStride == 0u) {
    atomicMax(RESULTS[1u + 2u * group], ~start);
    atomicMax(RESULTS[2u + 2u * group], end);
  }
}

void reportGroupCount(const uint group, const uint thread, const uint count) {
  if ((group | thread) == 0u) {
    RESULTS[0] = count;
  }
}

void main() {}
