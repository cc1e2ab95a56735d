#version 450

// Changes its buffer only if the driver ends the loop early.

layout(local_size_x = 1) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint passes = 0;
  while (passes < 100000) {
    passes += dst[1];
  }
  dst[0] = 100000 - passes;
}
