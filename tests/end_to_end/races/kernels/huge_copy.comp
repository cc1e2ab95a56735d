#version 450

// Loads a value with more padded parts than the rewriter will list.

layout(local_size_x = 1) in;
layout(binding = 1) buffer Destination { uvec3 dst[2][80]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = dst[i + 1];
}
