#version 450

// Racy: a column of a row-major matrix is spread over the rows, which others write.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { layout(row_major) mat4 dst; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i == 0) {
    dst[1] = vec4(1);
  } else if (i == 64) {
    dst[1][2] = 2;
  } else if (i == 128) {
    dst[2][1] = 3;
  }
}
