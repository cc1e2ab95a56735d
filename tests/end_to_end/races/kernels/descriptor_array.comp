#version 450

// Racy: picks its buffer at run time, and two workgroups pick each.

layout(local_size_x = 64) in;
layout(binding = 2) buffer Words { uint words[]; } buffers[2];

void main() {
  uint i = gl_GlobalInvocationID.x;
  buffers[gl_WorkGroupID.x % 2].words[i % 64] = i;
}
