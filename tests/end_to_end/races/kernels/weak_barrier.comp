#version 450

// Racy: this barrier publishes shared memory, but not the buffer.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = i * i;
  barrier();
  src[i] = dst[i ^ 63];
}
