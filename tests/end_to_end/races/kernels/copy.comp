#version 450

// Copies each invocation's own word.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = src[i];
}
