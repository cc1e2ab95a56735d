// One forward Euler step of the free Schrödinger equation, on cells of (real, imaginary).
layout(push_constant) uniform Scheme {
  float r;  // dt / (2 dx^2)
  int cells;
};

vec2 advance(vec2 left, vec2 middle, vec2 right) {
  vec2 curvature = left - 2.0 * middle + right;
  return middle + r * vec2(-curvature.y, curvature.x);
}
