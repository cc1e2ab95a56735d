#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Counter { uint workgroups_run; };

void main() {
  if (gl_LocalInvocationIndex == 0) {
    atomicAdd(workgroups_run, 1);
  }
}
