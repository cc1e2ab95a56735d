#version 450
// Makes each of the frame's shapes from the vertex's number.
layout(constant_id = 0) const int kShape = 0;
const int kScreen = 0, kTerrainFromSun = 1, kTerrain = 2, kSprites = 3;

layout(push_constant) uniform Constants { int cells; };
layout(location = 0) out vec2 place;

const vec2 kCorners[6] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}};

void main() {
  const int quad = gl_VertexIndex / 6;
  place = kCorners[gl_VertexIndex % 6];
  if (kShape == kScreen) {
    gl_Position = vec4(place * 2 - 1, 0, 1);
  } else if (kShape == kSprites) {
    const vec2 centre = fract(quad * vec2(0.7548777, 0.5698403)) * 1.8 - 0.9;
    gl_Position = vec4(centre + (place - 0.5) * 0.2, 0, 1);
  } else {
    place = (vec2(quad % cells, quad / cells) + place) / cells;
    const float height = 0.1 * sin(place.x * 14) * cos(place.y * 11) + 0.03 * sin(place.x * 41 + place.y * 37);
    const float away = 1 + 3 * place.y;
    gl_Position = kShape == kTerrainFromSun ? vec4(place * 2 - 1, 0.5 - height, 1)
                                            : vec4(place.x * 8 - 4, 1.2 - 3 * place.y - 2 * height, away - 0.9, away);
  }
}
