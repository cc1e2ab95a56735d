#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint kPrivateWords = 1;
layout(constant_id = 2) const uint kSharedWords = 1;
layout(binding = 0) readonly buffer Source { uint words[]; };
layout(binding = 1) writeonly buffer Result { uint results[]; };

shared uint pooled[kSharedWords];

// An index that is not constant keeps `own` in registers if it is short, and in scratch memory if it is long.
void main() {
  const uint thread = gl_LocalInvocationIndex;
  uint own[kPrivateWords];
  for (uint index = 0; index < kPrivateWords; ++index) {
    own[index] = words[thread + index];
  }
  pooled[thread] = own[words[thread] % kPrivateWords];
  barrier();
  results[gl_GlobalInvocationID.x] = pooled[words[thread + 1] % gl_WorkGroupSize.x];
}
