// Clean: reads one buffer and writes another.

@group(0) @binding(0) var<storage, read_write> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  dst[i] = src[max(i, 1) - 1] + src[i] + src[min(i + 1, 255)];
}
