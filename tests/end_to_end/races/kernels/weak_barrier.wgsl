// Racy: this barrier publishes shared memory, but not the buffer.

@group(0) @binding(0) var<storage, read_write> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst[i] = i * i;
  workgroupBarrier();
  src[i] = dst[i ^ 63];
}
