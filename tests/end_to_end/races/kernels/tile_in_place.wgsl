// Racy: a workgroup reads its halo while its neighbour writes it.

@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  let sum = dst[max(i, 2) - 2] + dst[min(i + 2, 255)];
  workgroupBarrier();
  dst[i] = sum;
}
