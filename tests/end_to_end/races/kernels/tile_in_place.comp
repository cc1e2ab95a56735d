#version 450

// Racy: a workgroup reads its halo while its neighbour writes it.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = dst[max(i, 2) - 2] + dst[min(i + 2, 255)];
  barrier();
  dst[i] = sum;
}
