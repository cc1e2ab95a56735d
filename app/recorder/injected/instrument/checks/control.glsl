// How a check's GLSL reaches its parameters and results, through the control block of kernel_check.h.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const uint kControlLow = 0u;
layout(constant_id = 1) const uint kControlHigh = 0u;
layout(constant_id = 2) const uint kHeaderRow = 0u;
layout(constant_id = 3) const uint kFirstParameterRow = 0u;

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Rows { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

#define CONTROL Rows(uvec2(kControlLow, kControlHigh)).at
#define RESULTS Words(CONTROL[kHeaderRow].xy).at

uvec4 parameter(const uint row) { return CONTROL[kFirstParameterRow + row]; }
