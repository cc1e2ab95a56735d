#version 450
// The terrain's colour and normal, or a sprite.
layout(constant_id = 0) const int kShape = 0;
const int kSprites = 3;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 normal;

void main() {
  if (kShape == kSprites) {
    colour = vec4(0.2, 0.1, 0.02, 1) * max(1 - 2 * length(place - 0.5), 0);
    normal = vec4(0);
    return;
  }
  float grain = 0;
  for (int octave = 1; octave <= 4; ++octave) {
    grain += sin(place.x * 60 * octave) * sin(place.y * 70 * octave) / (4 * octave);
  }
  colour = vec4(mix(vec3(0.2, 0.5, 0.1), vec3(0.6, 0.5, 0.3), 0.5 + grain), 1);
  normal = vec4(normalize(vec3(cos(place.x * 14), 2, sin(place.y * 11))), 0);
}
