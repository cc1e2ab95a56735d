#version 450
#extension GL_GOOGLE_include_directive : require
#include "scheme.glsl"

// One step a dispatch. Correct if a barrier separates the dispatches.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) writeonly buffer Target { vec2 target[]; };

void main() {
  int cell = int(gl_GlobalInvocationID.x);
  target[cell] = advance(source[max(cell - 1, 0)], source[cell], source[min(cell + 1, cells - 1)]);
}
