#version 450
// The passes that cover the screen and read earlier ones.
layout(constant_id = 1) const int kEffect = 0;
const int kOcclusion = 0, kLighting = 1, kBright = 2, kBlur = 3, kToneMap = 4, kSmooth = 5;

layout(binding = 0) uniform sampler2D inputs[4];
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

vec4 tap(int source, vec2 texels) { return texture(inputs[source], place + texels / textureSize(inputs[source], 0)); }
vec2 spiral(int turn) { return vec2(cos(turn * 2.4), sin(turn * 2.4)) * sqrt(float(turn)); }

vec3 lighting() {
  const vec3 normal = tap(1, vec2(0)).xyz;
  float sun = 0;
  for (int turn = 0; turn < 9; ++turn) {
    sun += step(0.45, tap(2, spiral(turn)).x) / 9;
  }
  vec3 light = vec3(0.2 * tap(3, vec2(0)).x + 0.4 * sun);
  for (int lamp = 0; lamp < 16; ++lamp) {
    const vec3 way = vec3(0.5 + spiral(lamp) / 8 - place, 0.1).xzy;
    const float shine = pow(max(dot(normal, normalize(normalize(way) + vec3(0, 0, 1))), 0), 24);
    light += abs(sin(lamp + vec3(0, 2, 4))) * (max(dot(normal, normalize(way)), 0) + shine) * 0.005 / dot(way, way);
  }
  return tap(0, vec2(0)).rgb * light;
}

void main() {
  vec3 sum = vec3(0);
  if (kEffect == kOcclusion) {
    const float depth = tap(0, vec2(0)).x;
    for (int turn = 1; turn <= 16; ++turn) {
      sum += step(depth - 0.005, tap(0, 3 * spiral(turn)).x) / 16;
    }
  } else if (kEffect == kLighting) {
    sum = lighting();
  } else if (kEffect == kBright) {
    sum = max(tap(0, vec2(0)).rgb - 0.4, 0);
  } else if (kEffect == kBlur) {
    for (int turn = 0; turn < 13; ++turn) {
      sum += tap(0, spiral(turn)).rgb / 13;
    }
  } else if (kEffect == kToneMap) {
    sum = tap(0, vec2(0)).rgb + tap(1, vec2(0)).rgb + tap(2, vec2(0)).rgb;
    sum = pow(sum / (1 + sum), vec3(1 / 2.2));
  } else if (kEffect == kSmooth) {
    for (int turn = 0; turn < 9; ++turn) {
      sum += tap(0, spiral(turn) / 3).rgb / 9;
    }
  }
  colour = vec4(sum, 1);
}
