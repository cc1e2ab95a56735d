#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

uvec2 touched;  // a bit for each binding: read, and written

void beginTouches() { touched = uvec2(0u); }

void noteTouch(const uint writes, const uint slot, const uint offset) {
  touched[writes] |= uint(all(bvec2(offset == 0u, slot < 32u))) << slot % 32u;
}

void reportTouches() {
  if (((touched.x & ~RESULTS[0]) | (touched.y & ~RESULTS[1])) != 0u) {
    atomicOr(RESULTS[0], touched.x);
    atomicOr(RESULTS[1], touched.y);
  }
}

void main() {}
