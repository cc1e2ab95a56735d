#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

uvec4 chosen;  // a bit for each slot

void beginChoices() { chosen = uvec4(0u); }

void noteChoice(const uint slot) { chosen |= uvec4(equal(uvec4(slot / 32u), uvec4(0u, 1u, 2u, 3u))) << slot % 32u; }

void reportChoices(const uint word) {
  if ((chosen[word] & ~RESULTS[word]) != 0u) {
    atomicOr(RESULTS[word], chosen[word]);
  }
}

void main() {}
