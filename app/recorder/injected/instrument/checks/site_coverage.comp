#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

void reportSites(const uint word, const uint executed) {
  if ((executed & ~RESULTS[word]) != 0u) {
    atomicOr(RESULTS[word], executed);
  }
}

void main() {}
