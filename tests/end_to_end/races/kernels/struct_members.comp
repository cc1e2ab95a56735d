#version 450

// Clean: each invocation writes one member of its own element and reads another of its neighbour.

layout(local_size_x = 64) in;
struct Particle { uvec3 place; uvec3 speed; };
layout(binding = 1) buffer Destination { Particle dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i].speed = dst[(i + 1) % 256].place + 1;
}
