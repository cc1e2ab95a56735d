#version 450
#extension GL_GOOGLE_include_directive : require
#include "faults.glsl"

// The first invocation of a workgroup to end leaves how often it passed the barrier, and the others compare.
// The parameter has the address of those counts, the barriers in the shader, and the workgroups that there is room for.
void comparePasses(const uint group, const uint barrier_index, const uint passes, const uint fewer_key,
                   const uint more_key, const uint group_size) {
  const uvec4 counts = parameter(0u);
  if (group < counts.w) {
    const uint first = atomicCompSwap(Words(counts.xy).at[group * counts.z + barrier_index], 0u, passes + 1u);
    noteFault(first != 0u && first != passes + 1u, passes < first ? fewer_key : more_key, passes, group_size);
  }
}

void main() {}
