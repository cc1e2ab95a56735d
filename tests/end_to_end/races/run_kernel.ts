// Runs each WGSL file once, as FILE GROUPS [FILE GROUPS ...], on the buffers that kernel-runner would give it,
// and prints a checksum of each result.

const WORDS = 8192;

function countingBuffer(device: GPUDevice, label: string): GPUBuffer {
  const buffer = device.createBuffer({
    label,
    size: WORDS * 4,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from({ length: WORDS }, (_, index) => index));
  return buffer;
}

async function run(device: GPUDevice, file: string, groups: number): Promise<number> {
  const layout = device.createBindGroupLayout({
    entries: [0, 1].map((binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: "storage" as const },
    })),
  });
  const pipeline = device.createComputePipeline({
    label: file.slice(file.lastIndexOf("/") + 1, file.lastIndexOf(".")),
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code: await Deno.readTextFile(file) }) },
  });
  const buffers = [countingBuffer(device, "a"), countingBuffer(device, "b")];
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const result = device.createBuffer({ size: WORDS * 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
  pass.dispatchWorkgroups(groups);
  pass.end();
  encoder.copyBufferToBuffer(buffers[1], 0, result, 0, WORDS * 4);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return new Uint32Array(result.getMappedRange()).reduce((sum, word) => (Math.imul(sum, 31) + word) >>> 0, 0);
}

const adapter = await navigator.gpu.requestAdapter();
if (!adapter) {
  throw new Error("no WebGPU adapter was found");
}
const device = await adapter.requestDevice();
for (let at = 0; at < Deno.args.length; at += 2) {
  device.pushErrorScope("validation");
  const checksum = await run(device, Deno.args[at], Number(Deno.args[at + 1]));
  const error = await device.popErrorScope();
  if (error) {
    throw new Error(`${Deno.args[at]}: ${error.message}`);
  }
  console.log(`checksum ${checksum}`);
}
device.destroy();
