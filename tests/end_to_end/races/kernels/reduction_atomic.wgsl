// Clean: each workgroup adds its sum to the total atomically.

@group(0) @binding(0) var<storage, read_write> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<atomic<u32>>;
var<workgroup> sums: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  let local = i % 64;
  sums[local] = src[i];
  for (var span = 32u; span > 0; span /= 2) {
    workgroupBarrier();
    if (local < span) {
      sums[local] += sums[local + span];
    }
  }
  if (local == 0) {
    atomicAdd(&dst[0], sums[0]);
  }
}
