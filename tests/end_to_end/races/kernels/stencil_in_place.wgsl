// Racy: reads the neighbours that others are overwriting.

@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

fn at(index: u32) -> u32 { return dst[index]; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst[i] = at(max(i, 1) - 1) + at(min(i + 1, 255));
}
