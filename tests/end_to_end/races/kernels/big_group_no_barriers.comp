#version 450

// Racy: one big workgroup, whose invocations do not run in step.

layout(local_size_x = 256) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (int step = 0; step < 3; ++step) {
    dst[i] += dst[(i + 1) % 256];
  }
}
