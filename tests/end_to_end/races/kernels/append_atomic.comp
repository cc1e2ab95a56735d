#version 450

// Clean: an atomic counter hands out the places, in the buffer that holds it.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  dst[1 + atomicAdd(dst[0], 1)] = 7;
}
