#include "app/recorder/injected/layer/hazards/pipelines.h"

#include <spirv-tools/libspirv.hpp>

#include "app/recorder/injected/instrument/rewriter.h"
#include "app/recorder/injected/layer/shader_stage.h"

namespace rollscope::hazards {
namespace {

// The newest environment accepts every version of SPIR-V. Which layouts are allowed is the program's affair.
Status validate(const std::vector<std::uint32_t>& words) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    complaint = std::string(message).substr(0, std::string_view(message).find('\n'));
  });
  spvtools::ValidatorOptions options;
  options.SetSkipBlockLayout(true);
  if (!tools.Validate(words.data(), words.size(), options)) {
    return fail("SPIRV-Tools rejects the rewritten shader: " + complaint);
  }
  return {};
}

Result<VkPipeline> createRewritten(const Driver& driver, VkComputePipelineCreateInfo info,
                                   const std::vector<std::uint32_t>& words, const VkAllocationCallbacks* allocator) {
  if (const Status valid = validate(words); !valid) {
    return fail(valid.error());
  }
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size() * 4,
                                      words.data()};
  if (driver.vkCreateShaderModule(driver.device, &code, nullptr, &info.stage.module) != VK_SUCCESS) {
    return fail("the driver rejects the rewritten shader");
  }
  info.flags &= ~(VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
  VkPipeline pipeline = VK_NULL_HANDLE;
  const VkResult result =
      driver.vkCreateComputePipelines(driver.device, VK_NULL_HANDLE, 1, &info, allocator, &pipeline);
  driver.vkDestroyShaderModule(driver.device, info.stage.module, nullptr);
  if (result != VK_SUCCESS) {
    return fail("the driver cannot compile the rewritten shader");
  }
  return pipeline;
}

}  // namespace

ComputePipeline adoptPipeline(const Driver& driver, const RaceChecker* checker, const VkComputePipelineCreateInfo& info,
                              Words module_code, const VkAllocationCallbacks* allocator, VkPipeline& pipeline) {
  ComputePipeline adopted{pipeline};
  const auto* inline_code = layer::inlineCodeOf(info.stage);
  const Words code = inline_code != nullptr ? Words(inline_code->pCode, inline_code->codeSize / 4) : module_code;
  auto module = code.empty() ? fail("the program did not give its SPIR-V") : spirv::Module::parse(code);
  if (module) {
    layer::specialize(*module, info.stage.pSpecializationInfo);
  }
  const auto accesses = module ? spirv::traceAccesses(*module, info.stage.pName) : fail(module.error());
  if (!accesses) {
    adopted.shader.unread_reason = accesses.error().message;
    return adopted;
  }
  adopted.shader.summary = accesses->summary;
  if (checker == nullptr) {
    return adopted;
  }
  const auto rewritten =
      spirv::addShadowMemory(*module, *accesses, {checker->controlAddress(), checker->hasDeviceClock()});
  const auto replacement =
      rewritten ? createRewritten(driver, info, rewritten->words, allocator) : fail(rewritten.error());
  if (!replacement) {
    adopted.unchecked_reason = replacement.error().message;
    return adopted;
  }
  driver.vkDestroyPipeline(driver.device, std::exchange(pipeline, *replacement), allocator);
  adopted.handle = pipeline;
  adopted.bytes_per_cell = rewritten->bytes_per_cell;
  return adopted;
}

}  // namespace rollscope::hazards
