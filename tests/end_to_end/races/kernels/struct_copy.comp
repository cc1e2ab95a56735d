#version 450

// Racy: copies whole structures, of which the padding is not touched.

layout(local_size_x = 64) in;
struct Particle { uvec3 place; uint tail[6]; uvec2 speed; };
layout(binding = 1) buffer Destination { Particle dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = dst[(i + 64) % 256];
}
