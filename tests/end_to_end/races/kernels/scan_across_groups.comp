#version 450

// Racy: its barriers order only one of the four workgroups at a time.

layout(local_size_x = 64) in;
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
