// Clean: an atomic counter hands out the places, in the buffer that holds it.

@group(0) @binding(1) var<storage, read_write> dst: List;

struct List { count: atomic<u32>, items: array<u32> }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst.items[atomicAdd(&dst.count, 1)] = 7;
}
