#version 450
#extension GL_EXT_shader_8bit_storage : require

// Clean: four invocations share each word, but no byte.

layout(local_size_x = 64) in;
layout(binding = 1) buffer Destination { uint8_t dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dst[i] = uint8_t(i);
}
