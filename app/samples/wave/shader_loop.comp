#version 450
#extension GL_GOOGLE_include_directive : require
#include "scheme.glsl"

// Twenty steps a dispatch, and WRONG on purpose: nothing makes a neighbour finish one step before this
// thread reads its cell for the next.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Even { vec2 even[]; };
layout(binding = 1) buffer Odd { vec2 odd[]; };

void main() {
  int cell = int(gl_GlobalInvocationID.x);
  int left = max(cell - 1, 0);
  int right = min(cell + 1, cells - 1);
  for (int iteration = 0; iteration < 10; ++iteration) {
    odd[cell] = advance(even[left], even[cell], even[right]);
    even[cell] = advance(odd[left], odd[cell], odd[right]);
  }
}
