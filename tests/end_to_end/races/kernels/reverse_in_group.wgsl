// Clean: any barrier keeps a write after a read.

@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  let mirrored = dst[i ^ 63];
  workgroupBarrier();
  dst[i] = mirrored;
}
