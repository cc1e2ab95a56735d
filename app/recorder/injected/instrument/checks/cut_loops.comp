#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

// The compiler cannot know how many passes this makes.
void probeLoops() {
  const uint wanted = parameter(0u).x;
  uint passes = 0u;
  for (uint bits = wanted; bits != 0u; bits >>= 1) {
    passes = passes << 1 | 1u;
  }
  if (passes != wanted) {
    atomicOr(RESULTS[0], 1u);
  }
}

void main() {}
