#version 450

// Clean, by a hand-over: the last workgroup to finish adds up.

layout(local_size_x = 64) in;
layout(binding = 1) coherent buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i % 64 == 0) {
    dst[1 + i / 64] = i;
    memoryBarrierBuffer();
    if (atomicAdd(dst[0], 1) == 3) {
      memoryBarrierBuffer();
      dst[5] = dst[1] + dst[2] + dst[3] + dst[4];
    }
  }
}
