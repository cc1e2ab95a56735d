#version 450

// Clean: any barrier keeps a write after a read.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint mirrored = dst[i ^ 63];
  barrier();
  dst[i] = mirrored;
}
