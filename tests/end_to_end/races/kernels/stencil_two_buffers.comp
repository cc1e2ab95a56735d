#version 450

// Clean: reads one buffer and writes another.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = src[max(i, 1) - 1] + src[i] + src[min(i + 1, 255)];
}
