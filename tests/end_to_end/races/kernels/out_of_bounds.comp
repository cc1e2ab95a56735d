#version 450

// No race: index -1 is outside the buffer, not the header before the array.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint header; uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i == 64) {
    header = 1;
  }
  src[i] = dst[i - 1] * (i == 0 ? 0 : 1);
}
