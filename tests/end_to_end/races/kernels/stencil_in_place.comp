#version 450

// Racy: reads the neighbours that others are overwriting.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

uint at(uint index) { return dst[index]; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = at(max(i, 1) - 1) + at(min(i + 1, 255));
}
