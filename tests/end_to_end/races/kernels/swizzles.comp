#version 450

// Clean: neighbours share a vector, but not its components.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uvec4 dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i].xy = dst[(i + 1) % 256].zw;
}
