// Racy: copies whole structures, of which the padding is not touched.

@group(0) @binding(1) var<storage, read_write> dst: array<Particle>;

struct Particle { place: vec3u, tail: array<u32, 6>, speed: vec2u }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst[i] = dst[(i + 64) % 256];
}
