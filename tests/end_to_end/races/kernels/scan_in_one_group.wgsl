// Clean: one big workgroup, with barriers around each step.

@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  for (var step = 1u; step < 256; step *= 2) {
    var before = 0u;
    if (i >= step) {
      before = dst[i - step];
    }
    storageBarrier();
    dst[i] += before;
    storageBarrier();
  }
}
