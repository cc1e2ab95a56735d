// Clean: each invocation writes one member of its own element and reads another of its neighbour.

@group(0) @binding(1) var<storage, read_write> dst: array<Particle>;

struct Particle { place: vec3u, speed: vec3u }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst[i].speed = dst[(i + 1) % 256].place + 1;
}
