#version 450

// Racy: one invocation clears the counter while the others add to it.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i == 0) {
    dst[0] = 0;
  }
  atomicAdd(dst[0], 1);
}
