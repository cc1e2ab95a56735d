#version 450
#extension GL_GOOGLE_include_directive : require
#include "faults.glsl"

void checkIndex(const uint key, const uint index, const uint length) { noteFault(index >= length, key, index, length); }

void checkClamp(const uint key, const uint index, const uint last) {
  noteFault(all(bvec2(int(index) < 0, int(last) >= 0)), key, index, last + 1u);
}

// A parameter for each of the shader's buffers has the size of its binding, or zero if that is unknown.
void checkUnsizedIndex(const uint key, const uint slot, const uint start, const uint stride, const uint index) {
  const uint size = parameter(slot).x;
  const uint length = size > start ? (size - start - 1u) / stride + 1u : 0u;
  noteFault(all(bvec2(size != 0u, index >= length)), key, index, length);
}

void checkEnd(const uint key, const uint slot, const uint end) {
  const uint size = parameter(slot).x;
  noteFault(all(bvec2(size != 0u, end > size)), key, end, size);
}

// A null descriptor has the size zero.
void checkTexel(const uint key, const uvec3 coordinate, const uvec3 size) {
  const bvec3 outside = greaterThanEqual(coordinate, size);
  const uint axis = outside.x ? 0u : (outside.y ? 1u : 2u);
  noteFault(all(bvec2(size.x != 0u, any(outside))), key, coordinate[axis], size[axis]);
}

void main() {}
