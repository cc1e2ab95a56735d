#version 450

// Clean: each workgroup adds its sum to the total atomically.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };
shared uint sums[64];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint local = i % 64;
  sums[local] = src[i];
  for (uint span = 32; span > 0; span /= 2) {
    barrier();
    if (local < span) {
      sums[local] += sums[local + span];
    }
  }
  if (local == 0) {
    atomicAdd(dst[0], sums[0]);
  }
}
