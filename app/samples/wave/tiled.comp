#version 450
#extension GL_GOOGLE_include_directive : require
#include "scheme.glsl"

// Twenty steps a dispatch, and correct. A cell depends on one more neighbour with each step, so a
// workgroup also loads a halo of 20 cells a side. The halo goes stale from the outside in, and has run
// out just when the steps do. No workgroup needs anything that another computes.
const int kThreads = 256;
const int kSteps = 20;
const int kOwnCells = kThreads - 2 * kSteps;

layout(local_size_x = kThreads) in;
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) writeonly buffer Target { vec2 target[]; };
shared vec2 tile[2][kThreads];

void main() {
  int thread = int(gl_LocalInvocationID.x);
  int cell = int(gl_WorkGroupID.x) * kOwnCells + thread - kSteps;
  int left = cell > 0 && thread > 0 ? thread - 1 : thread;
  int right = cell < cells - 1 && thread < kThreads - 1 ? thread + 1 : thread;

  vec2 value = source[clamp(cell, 0, cells - 1)];
  for (int step = 0; step < kSteps; ++step) {
    int side = step & 1;
    tile[side][thread] = value;
    barrier();
    value = advance(tile[side][left], value, tile[side][right]);
  }
  if (thread >= kSteps && thread < kSteps + kOwnCells && cell < cells) {
    target[cell] = value;
  }
}
