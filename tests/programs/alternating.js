// WebGPU: 100 draws that alternate between two pipelines, which differ in their culling.
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const module = device.createShaderModule({
  code: `@vertex fn place() -> @builtin(position) vec4f { return vec4f(0, 0, 0, 1); }
         @fragment fn shade() -> @location(0) vec4f { return vec4f(1); }`,
});
const format = "rgba8unorm";
const pipelines = ["none", "back"].map((cullMode) =>
  device.createRenderPipeline({
    layout: "auto",
    vertex: { module, entryPoint: "place" },
    fragment: { module, entryPoint: "shade", targets: [{ format }] },
    primitive: { cullMode },
  })
);
const target = device.createTexture({ size: [64, 64], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
const encoder = device.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
});
for (let draw = 0; draw < 100; ++draw) {
  pass.setPipeline(pipelines[draw % 2]);
  pass.draw(3);
}
pass.end();
device.queue.submit([encoder.finish()]);
await device.queue.onSubmittedWorkDone();
