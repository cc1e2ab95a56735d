#version 450
#extension GL_KHR_shader_subgroup_basic : require

// Racy: the fence publishes the buffer to the subgroup, but not to the workgroup.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { uint src[]; };
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = i * i;
  subgroupMemoryBarrierBuffer();
  barrier();
  src[i] = dst[i ^ 63];
}
