// A WebGPU client: twelve dispatches under two labels. Exits with 1 if the result is wrong.
const adapter = await navigator.gpu.requestAdapter();
const device = await adapter!.requestDevice();
const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var<storage, read_write> values: array<u32>;
    @compute @workgroup_size(32) fn twice(@builtin(global_invocation_id) id: vec3u) {
      values[id.x] = 2u * values[id.x];
    }`,
});
const pipeline = device.createComputePipeline({ label: "double each value", layout: "auto", compute: { module } });

const ones = new Uint32Array(128).fill(1);
const size = ones.byteLength;
const values = device.createBuffer({
  size,
  usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
});
const result = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
device.queue.writeBuffer(values, 0, ones);
const bindings = device.createBindGroup({
  layout: pipeline.getBindGroupLayout(0),
  entries: [{ binding: 0, resource: { buffer: values } }],
});

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass({ label: "doubling" });
pass.setPipeline(pipeline);
pass.setBindGroup(0, bindings);
for (const [label, times] of [["first", 5], ["second", 7]] as const) {
  pass.pushDebugGroup(label);
  for (let time = 0; time < times; ++time) {
    pass.dispatchWorkgroups(4);
  }
  pass.popDebugGroup();
}
pass.end();
encoder.copyBufferToBuffer(values, 0, result, 0, size);
device.queue.submit([encoder.finish()]);

await result.mapAsync(GPUMapMode.READ);
Deno.exit(new Uint32Array(result.getMappedRange()).every((value) => value === 1 << 12) ? 0 : 1);
