#version 450

// Racy: reads the total while others still add to it.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  atomicAdd(dst[0], 1);
  src[i] = dst[0];
}
