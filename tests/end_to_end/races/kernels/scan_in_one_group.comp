#version 450

// Clean: one big workgroup, with barriers around each step.

layout(local_size_x = 256) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (uint step = 1; step < 256; step *= 2) {
    uint before = i >= step ? dst[i - step] : 0;
    memoryBarrierBuffer();
    barrier();
    dst[i] += before;
    memoryBarrierBuffer();
    barrier();
  }
}
