#version 450
#extension GL_GOOGLE_include_directive : require
#include "control.glsl"

uint fromBaseGroup(const uint group) { return group - CONTROL[0].w; }

void main() {}
