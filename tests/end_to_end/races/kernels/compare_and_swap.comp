#version 450

// Clean: the loop repairs its first, plain read.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint seen = dst[0];
  for (uint expected = ~seen; expected != seen;) {
    expected = seen;
    seen = atomicCompSwap(dst[0], expected, max(expected, i));
  }
}
