#include "app/recorder/injected/layer/pipeline.h"

#include <algorithm>
#include <cstring>

#include "app/recorder/injected/layer/device.h"
#include "app/recorder/injected/layer/session.h"
#include "capture_format/rscap/chunk.h"
#include "capture_format/spirv/module.h"
#include "capture_format/support/text.h"

namespace rollscope::layer {
namespace {

// Null if the stage names its code only by an identifier.
std::shared_ptr<ShaderCode> codeOf(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  const auto* inline_code =
      stage.module == VK_NULL_HANDLE
          ? findInChain<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
          : nullptr;
  return inline_code != nullptr ? std::make_shared<ShaderCode>(*inline_code) : device.shaders.find(stage.module);
}

// In a library without shader stages, pStages is ignored and may point anywhere.
bool hasStages(const VkGraphicsPipelineCreateInfo& info) {
  constexpr VkFlags kShaderParts = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                   VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  const auto* parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  // A library that names no parts has none.
  const bool has_shaders =
      parts != nullptr ? (parts->flags & kShaderParts) != 0 : (info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) == 0;
  return info.pStages != nullptr && has_shaders;
}

std::vector<hazards::SpecializationConstant> valuesOf(const VkSpecializationInfo* constants) {
  std::vector<hazards::SpecializationConstant> values;
  for (std::uint32_t index = 0; constants != nullptr && index < constants->mapEntryCount; ++index) {
    const VkSpecializationMapEntry& entry = constants->pMapEntries[index];
    std::uint32_t value = 0;
    std::memcpy(&value, static_cast<const char*>(constants->pData) + entry.offset, std::min(entry.size, sizeof value));
    values.push_back({entry.constantID, value});
  }
  return values;
}

void nameAfterEntryPoint(Pipeline& pipeline, std::string_view entry_name, Session& session) {
  constexpr std::string_view kCarrierPrefix = "rollscope_labels_";
  if (!entry_name.starts_with(kCarrierPrefix)) {
    pipeline.name = entry_name == "main" || entry_name.starts_with("dawn_entry_point")
                        ? 0
                        : session.intern(std::string(entry_name).c_str());
    return;
  }
  std::string text;
  for (std::size_t at = kCarrierPrefix.size(); at < entry_name.size(); at += 2) {
    text.push_back(static_cast<char>(parseInteger<std::uint8_t>(entry_name.substr(at, 2), 16).value_or('?')));
    if (text.back() == '\0') {
      pipeline.carried_texts.push_back(session.intern(text.c_str()));
      text.clear();
    }
  }
}

void addShaderName(Pipeline& pipeline, const std::string& name) {
  pipeline.shader_names += (pipeline.shader_names.empty() || name.empty() ? "" : " + ") + name;
}

}  // namespace

ShaderCode::ShaderCode(const VkShaderModuleCreateInfo& info)
    : words(std::vector(info.pCode, info.pCode + info.codeSize / sizeof(std::uint32_t))),
      hash(rscap::payloadChecksum(asBytes(Words(words)))) {}

void adoptPipeline(Device& device, const VkGraphicsPipelineCreateInfo& info, const VkAllocationCallbacks* /*allocator*/,
                   VkPipeline handle) {
  auto pipeline = std::make_shared<Pipeline>();
  for (const auto& stage : std::span(info.pStages, hasStages(info) ? info.stageCount : 0)) {
    const auto code = codeOf(device, stage);
    if (code) {
      pipeline->record.hash += code->hash;
      addShaderName(*pipeline, device.translator().shaderName(code->words));
    }
    if (code && device.checker() != nullptr) {
      pipeline->draw_reads.addStage(info, stage, code->words);
    }
  }
  if (const auto* linked =
          findInChain<VkPipelineLibraryCreateInfoKHR>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)) {
    for (VkPipeline part : std::span(linked->pLibraries, linked->libraryCount)) {
      const auto library = device.pipelines.find(part);
      pipeline->record.hash += library ? library->record.hash : 0;
      if (library) {
        pipeline->draw_reads.addLibrary(library->draw_reads);
        addShaderName(*pipeline, library->shader_names);
      }
    }
  }
  if (!pipeline->shader_names.empty()) {
    // A translator writes other SPIR-V for each driver, and for some adds an empty fragment shader. The names stay.
    pipeline->record.hash = rscap::payloadChecksum(asBytes(pipeline->shader_names));
    pipeline->name = device.session().intern(pipeline->shader_names.c_str());
  }
  device.pipelines.insert(handle, std::move(pipeline));
}

std::shared_ptr<Pipeline> makeComputePipeline() {
  auto pipeline = std::make_shared<Pipeline>();
  pipeline->record.compute = true;
  return pipeline;
}

void adoptPipeline(Device& device, const VkComputePipelineCreateInfo& info, const VkAllocationCallbacks* allocator,
                   VkPipeline& handle) {
  auto pipeline = makeComputePipeline();
  rscap::Pipeline& record = pipeline->record;
  nameAfterEntryPoint(*pipeline, info.stage.pName, device.session());
  const auto code = codeOf(device, info.stage);
  record.hash = code ? code->hash : 0;
  pipeline->unstored_code = code;
  if (code && pipeline->name == 0) {
    const std::string translated = device.translator().shaderName(code->words);
    pipeline->name = translated.empty() ? code->name.load() : device.session().intern(translated.c_str());
  }
  auto kernel = std::make_shared<Kernel>(Kernel{handle,
                                                {.spirv_hash = record.hash,
                                                 .entry_point = info.stage.pName,
                                                 .constants = valuesOf(info.stage.pSpecializationInfo)}});
  auto module = code ? spirv::Module::parse(code->words) : fail("the program did not give its SPIR-V");
  if (module) {
    for (const auto& [id, value] : kernel->shader.constants) {
      module->specialize(id, value);
    }
    const auto size = module->workgroupSize(info.stage.pName);
    record.group_x = size[0];
    record.group_y = size[1];
    record.group_z = size[2];
  }
  const auto accesses = module ? spirv::traceAccesses(*module, info.stage.pName) : fail(module.error());
  if (!accesses) {
    kernel->shader.unread_reason = accesses.error().message;
  } else {
    kernel->shader.summary = accesses->summary;
    if (const KernelChecker* checker = device.checker()) {
      checker->addChecks(*kernel, *module, *accesses, info, allocator);
    }
  }
  handle = kernel->handle;
  pipeline->kernel = std::move(kernel);
  device.pipelines.insert(handle, std::move(pipeline));
  device.timelines->startLog();
}

}  // namespace rollscope::layer
