#version 450

layout(push_constant) uniform Quad {
  vec2 corner;
  vec2 size;
  float depth;
  uint rgba;
};
layout(location = 0) flat out vec4 colour;

// Two triangles, clockwise on the screen.
const vec2 kVertices[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 0), vec2(1, 1), vec2(0, 1));

void main() {
  gl_Position = vec4(corner + size * kVertices[gl_VertexIndex], depth, 1);
  colour = unpackUnorm4x8(rgba);
}
