// Racy: one big workgroup, whose invocations do not run in step.

@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  for (var step = 0; step < 3; step++) {
    dst[i] += dst[(i + 1) % 256];
  }
}
