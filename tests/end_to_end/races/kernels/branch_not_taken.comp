#version 450

// Has a race, in a branch that this input never takes.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (src[0] == 1) {
    dst[i] = dst[i + 1];
  }
}
