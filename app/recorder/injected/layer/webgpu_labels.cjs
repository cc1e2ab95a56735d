// `rollscope record` has Deno and Node load this first, to get WebGPU's labels.
// Dawn passes them on to Vulkan once it is told to. Deno's release builds never do, so they take another way.
// Before a dispatch whose labels are new, it binds an empty pipeline whose entry point spells them out in hex,
// and then the program's pipeline again. Nothing is dispatched with it. pipeline.cpp reads the name.
"use strict";

const states = new WeakMap();

function after(prototype, name, action) {
  const original = prototype[name];
  prototype[name] = function (...values) {
    const result = original.apply(this, values);
    action(states.get(this), values, result, this);
    return result;
  };
  return original;
}

function carrier(device, texts) {
  if (!states.has(device)) {
    states.set(device, new Map());
  }
  const carriers = states.get(device);
  const bytes = new TextEncoder().encode(texts.map((text) => text.replaceAll("\0", "") + "\0").join(""));
  const name = "rollscope_labels_" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!carriers.has(name)) {
    const module = device.createShaderModule({ code: `@compute @workgroup_size(1) fn ${name}() {}` });
    carriers.set(name, device.createComputePipeline({ layout: "auto", compute: { module, entryPoint: name } }));
  }
  return carriers.get(name);
}

function install() {
  const encoder = GPUCommandEncoder.prototype;
  const pass = GPUComputePassEncoder.prototype;
  after(GPUDevice.prototype, "createCommandEncoder", (_, __, made, device) => states.set(made, { device, groups: [] }));
  after(encoder, "beginComputePass", ({ device, groups }, _, made) => {
    states.set(made, { device, groups: [...groups, made.label], sent: "" });
  });
  for (const prototype of [encoder, pass]) {
    after(prototype, "pushDebugGroup", (state, [label]) => state.groups.push(String(label)));
    after(prototype, "popDebugGroup", (state) => state.groups.pop());
  }
  const setPipeline = after(pass, "setPipeline", (state, [pipeline]) => (state.pipeline = pipeline));

  for (const name of ["dispatchWorkgroups", "dispatchWorkgroupsIndirect", "end"]) {
    const original = pass[name];
    pass[name] = function (...values) {
      const state = states.get(this);
      // The pipeline's label, then the open groups.
      const texts = name === "end" || !state.pipeline ? [""] : [state.pipeline.label, ...state.groups.filter(Boolean)];
      if (state.pipeline && texts.join("\0") !== state.sent) {
        state.sent = texts.join("\0");
        setPipeline.call(this, carrier(state.device, texts));
        setPipeline.call(this, state.pipeline);
      }
      return original.apply(this, values);
    };
  }
}

// A change of pipeline would clear immediate data, and so the program's results.
if (globalThis.Deno && globalThis.GPUComputePassEncoder && !GPUComputePassEncoder.prototype.setImmediates) {
  install();
}

function withLabelToggles(flags) {
  const name = "enable-dawn-features=";
  const given = flags.filter((flag) => flag.startsWith(name)).map((flag) => flag.slice(name.length));
  const toggles = [...given, "use_user_defined_labels_in_backend", "disable_symbol_renaming"];
  return [...flags.filter((flag) => !flag.startsWith(name)), name + toggles.join(",")];
}

// Dawn passes debug groups on, but not the label of a pass.
function groupPasses({ GPUCommandEncoder, GPUComputePassEncoder, GPURenderPassEncoder }) {
  for (const name of ["beginComputePass", "beginRenderPass"]) {
    after(GPUCommandEncoder.prototype, name, (_, [descriptor], pass) => {
      if (descriptor?.label) {
        pass.pushDebugGroup(descriptor.label);
        states.set(pass, true);
      }
    });
  }
  for (const { prototype } of [GPUComputePassEncoder, GPURenderPassEncoder]) {
    const { end } = prototype;
    prototype.end = function () {
      if (states.delete(this)) {
        this.popDebugGroup();
      }
      return end.call(this);
    };
  }
}

if (!globalThis.Deno) {
  const process = require("node:process");
  const { dlopen } = process;
  process.dlopen = function (module, file, ...rest) {
    dlopen.call(this, module, file, ...rest);
    if (file.endsWith("dawn.node") && module.exports.create) {
      const { create, globals } = module.exports;
      groupPasses(globals);
      module.exports = { ...module.exports, globals, create: (flags = []) => create(withLabelToggles(flags)) };
    }
  };
}
