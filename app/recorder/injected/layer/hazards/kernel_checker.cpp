#include "app/recorder/injected/layer/hazards/kernel_checker.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <string>
#include <thread>
#include <utility>

namespace rollscope::layer {
namespace {

constexpr VkPipelineStageFlags kTransferStage = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags kComputeStage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

// The control block's second half takes the results of a dispatch for which no memory could be had.
constexpr VkDeviceSize kControlBytes = 1 << 17;
constexpr VkDeviceSize kLargestResultChunkBytes = 1 << 22;
constexpr const char* kNoMemoryReason = "there was not enough GPU memory for the shadow";

// The other queue may be waiting for the very submission that we hold back.
constexpr std::chrono::seconds kLongestQueueWait{2};

// Through these a rewritten shader could run without its control block, or be stored for a later run.
constexpr const char* kUnfollowedExtensions[] = {"VK_EXT_device_generated_commands",
                                                 "VK_NV_device_generated_commands_compute",
                                                 "VK_KHR_device_address_commands", "VK_KHR_pipeline_binary"};

void recordBarrier(const Driver& driver, VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  driver.vkCmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

bool enableDeviceAddresses(DeviceRequest& request) {
  constexpr auto kType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES;
  VkPhysicalDeviceBufferDeviceAddressFeatures supported{kType};
  request.querySupport(&supported);
  if (request.hasExtension(VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) || supported.bufferDeviceAddress == VK_FALSE) {
    return false;
  }
  VkBool32* const feature =
      request.promotedFeature(kType, &VkPhysicalDeviceBufferDeviceAddressFeatures::bufferDeviceAddress,
                              &VkPhysicalDeviceVulkan12Features::bufferDeviceAddress);
  if (feature == nullptr || !(request.enableExtension(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) ||
                              request.deviceVersion() >= VK_API_VERSION_1_2)) {
    return false;
  }
  *feature = VK_TRUE;
  return true;
}

// Once a program enables the Vulkan memory model, even the sweep's plain GLSL atomics need this.
template <typename Features>
void enableDeviceScope(DeviceRequest& request, VkStructureType type) {
  const auto* asked = findInChain<Features>(request.info().pNext, type);
  if (asked == nullptr || asked->vulkanMemoryModel == VK_FALSE) {
    return;
  }
  VkPhysicalDeviceVulkanMemoryModelFeatures supported{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
  request.querySupport(&supported);
  if (auto* features = request.featureStructure<Features>(type)) {
    features->vulkanMemoryModelDeviceScope = supported.vulkanMemoryModelDeviceScope;
  }
}

// Some devices cannot do that together with robust access.
bool updatesAfterBind(const DeviceRequest& request) {
  const auto asks = [](const auto* features) {
    return features != nullptr && (features->descriptorBindingUniformBufferUpdateAfterBind |
                                   features->descriptorBindingStorageBufferUpdateAfterBind |
                                   features->descriptorBindingUniformTexelBufferUpdateAfterBind |
                                   features->descriptorBindingStorageTexelBufferUpdateAfterBind) != 0;
  };
  const void* chain = request.info().pNext;
  return asks(findInChain<VkPhysicalDeviceVulkan12Features>(chain,
                                                            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) ||
         asks(findInChain<VkPhysicalDeviceDescriptorIndexingFeatures>(
             chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES));
}

bool enableDeviceClock(DeviceRequest& request) {
  constexpr auto kType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR;
  if (!request.enableExtension(VK_KHR_SHADER_CLOCK_EXTENSION_NAME)) {
    return false;
  }
  VkPhysicalDeviceShaderClockFeaturesKHR supported{kType};
  request.querySupport(&supported);
  auto* features = request.featureStructure<VkPhysicalDeviceShaderClockFeaturesKHR>(kType);
  if (features == nullptr) {
    return false;
  }
  features->shaderDeviceClock = supported.shaderDeviceClock;
  return supported.shaderDeviceClock == VK_TRUE;
}

// The newest environment accepts every version of SPIR-V. Which layouts are allowed is the program's affair.
Status validate([[maybe_unused]] Words words) {
#ifndef ROLLSCOPE_NO_SPIRV_TOOLS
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
#endif
  return {};
}

Result<VkPipeline> createPipeline(const Driver& driver, VkComputePipelineCreateInfo info, Words words,
                                  const VkAllocationCallbacks* allocator) {
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(),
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

Readback::Readback(const Driver& driver, std::shared_ptr<const AccessLog> log, GpuBufferPool& pool)
    : driver_(driver), log_(std::move(log)) {
  for (const CheckedRun& check : log_->checks()) {
    if (check.results) {
      VkDeviceSize& size_bytes = copies_[check.results->buffer].size_bytes;
      size_bytes = std::max(size_bytes, check.results_offset_bytes + check.plan.resultBytes());
    }
  }
  VkDeviceSize total_bytes = sizeof(std::uint32_t);
  for (auto& [buffer, copy] : copies_) {
    copy.offset_bytes = std::exchange(total_bytes, total_bytes + copy.size_bytes);
  }
  host_ = pool.take(total_bytes);
  if (host_) {
    host_->words[0] = 0;
  }
}

void Readback::record(VkCommandBuffer epilogue) const {
  if (!host_) {
    return;
  }
  recordBarrier(driver_, epilogue, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, kTransferStage);
  for (const auto& [buffer, copy] : copies_) {
    const VkBufferCopy region{0, copy.offset_bytes, copy.size_bytes};
    driver_.vkCmdCopyBuffer(epilogue, buffer, host_->buffer, 1, &region);
  }
  recordBarrier(driver_, epilogue, kTransferStage, kTransferStage);
  driver_.vkCmdFillBuffer(epilogue, host_->buffer, 0, sizeof(std::uint32_t), 1);
  recordBarrier(driver_, epilogue, kTransferStage, VK_PIPELINE_STAGE_HOST_BIT);
}

bool Readback::hasArrived() const { return host_ && *static_cast<volatile std::uint32_t*>(host_->words) == 1; }

Result<Words> Readback::resultsOf(const CheckedRun& run) const {
  if (!hasArrived()) {
    return fail("its results could not be read back");
  }
  if (spoiled_) {
    return fail("it may have run at the same time as a checked dispatch on another queue");
  }
  const VkDeviceSize offset_bytes = copies_.at(run.results->buffer).offset_bytes + run.results_offset_bytes;
  return Words(host_->words + offset_bytes / 4, run.plan.resultBytes() / 4);
}

std::vector<hazards::KernelCheckResult> readChecks(const AccessLog& log, const Readback* readback) {
  std::vector<hazards::KernelCheckResult> checks(log.checks().size());
  std::set<std::pair<VkBuffer, VkDeviceSize>> overwritten;
  for (std::size_t index = checks.size(); index-- > 0;) {
    const CheckedRun& run = log.checks()[index];
    const Result<Words> results = run.results ? readback->resultsOf(run) : Words();
    if (!results) {
      checks[index].unchecked_reason = results.error().message;
    } else if (run.results && !overwritten.emplace(run.results->buffer, run.results_offset_bytes).second) {
      checks[index].unchecked_reason = "its secondary command buffer ran again before the results were read";
    } else {
      checks[index] = run.plan.read(*results);
    }
  }
  return checks;
}

Result<bool> KernelChecker::request(DeviceRequest& request) {
#ifdef ROLLSCOPE_NO_SPIRV_TOOLS
  return fail("the 32-bit recorder has no checker");
#endif
  for (const char* extension : kUnfollowedExtensions) {
    if (request.hasExtension(extension)) {
      return fail(std::string("the program enables ") + extension + ", which the checker cannot follow");
    }
  }
  if (!enableDeviceAddresses(request)) {
    return fail("VK_KHR_buffer_device_address could not be enabled on the device");
  }
  enableDeviceScope<VkPhysicalDeviceVulkan12Features>(request, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  enableDeviceScope<VkPhysicalDeviceVulkanMemoryModelFeatures>(
      request, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
  // So that an access out of bounds is reported, and does not lose the device first.
  if (!updatesAfterBind(request)) {
    request.enableFeature(&VkPhysicalDeviceFeatures::robustBufferAccess);
  }
  return enableDeviceClock(request);
}

KernelChecker::KernelChecker(const Driver& driver, Resources& resources, const spirv::RewriteOptions& options)
    : driver_(driver),
      resources_(resources),
      control_(resources.device_buffers.take(kControlBytes)),
      options_(options) {
  options_.control_address = control_ ? control_->address : 0;
}

KernelChecker::~KernelChecker() {
  for (VkPipeline sweep : sweeps_) {
    driver_.vkDestroyPipeline(driver_.device, sweep, nullptr);
  }
}

Result<std::unique_ptr<KernelChecker>> KernelChecker::create(const Driver& driver, Resources& resources,
                                                             const spirv::RewriteOptions& options) {
  auto checker = std::make_unique<KernelChecker>(driver, resources, options);
  if (!checker->control_ || !checker->createSweeps()) {
    return fail("the checker's own buffer or pipeline could not be created");
  }
  return checker;
}

bool KernelChecker::createSweeps() {
  VkPipelineLayout layout = resources_.makeEmptyLayout();
  if (layout == VK_NULL_HANDLE) {
    return false;
  }
  for (const spirv::KernelCheck& kind : spirv::kernelChecks()) {
    const std::array<std::uint64_t, 2> values{control_->address, sweeps_.size()};
    const std::array<VkSpecializationMapEntry, 3> words{{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}};
    const VkSpecializationInfo constants{words.size(), words.data(), sizeof values, values.data()};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, "main", &constants},
                                           .layout = layout};
    const auto sweep = kind.sweep.empty() ? VkPipeline() : createPipeline(driver_, info, kind.sweep, nullptr);
    if (!sweep) {
      return false;
    }
    sweeps_.push_back(*sweep);
  }
  return true;
}

void KernelChecker::addChecks(Kernel& kernel, const spirv::Module& module, const spirv::ShaderAccesses& accesses,
                              const VkComputePipelineCreateInfo& info, const VkAllocationCallbacks* allocator) const {
  const auto rewritten = spirv::addChecks(module, accesses, options_);
  Status valid = rewritten ? validate(rewritten->words) : fail(rewritten.error());
  // A validator that rejects the program's own module, as it does any newer SPIR-V, says nothing about the rewrite.
  if (rewritten && !valid && !validate(module.words())) {
    valid = {};
  }
  const auto replacement = valid ? createPipeline(driver_, info, rewritten->words, allocator) : fail(valid.error());
  if (!replacement) {
    kernel.rewrite_failure = replacement.error().message;
    return;
  }
  driver_.vkDestroyPipeline(driver_.device, std::exchange(kernel.handle, *replacement), allocator);
  kernel.checks = rewritten->checks;
  for (const spirv::AccessSite& site : accesses.sites) {
    kernel.shader.sites.push_back(module.offsetOf(*site.instruction));
  }
}

std::shared_ptr<const GpuBuffer> KernelChecker::scratchOf(VkDeviceSize size_bytes) {
  const std::lock_guard lock(scratch_mutex_);
  if (!scratch_ || scratch_->size_bytes < size_bytes) {
    auto larger = resources_.device_buffers.take(size_bytes);
    if (!larger) {
      return nullptr;
    }
    scratch_ = std::move(larger);
  }
  return scratch_;
}

void KernelChecker::placeResults(AccessLog& log, CheckedRun& check) {
  ResultSpace& space = log.resultSpace();
  const VkDeviceSize size_bytes = check.plan.resultBytes();
  if (!space.chunk || space.used_bytes + size_bytes > space.chunk->size_bytes) {
    const VkDeviceSize grown_bytes = space.chunk ? std::min(4 * space.chunk->size_bytes, kLargestResultChunkBytes) : 0;
    space = {resources_.device_buffers.take(std::max(size_bytes, grown_bytes))};
  }
  check.results = space.chunk;
  check.results_offset_bytes = std::exchange(space.used_bytes, space.used_bytes + size_bytes);
}

void KernelChecker::check(VkCommandBuffer commands, AccessLog& log, const spirv::DispatchFacts& facts, const Grid& grid,
                          const std::function<void()>& record_dispatch) {
  CheckedRun& check = log.checks().emplace_back(CheckedRun{{log.kernel().checks, facts, options_.checks}});
  spirv::DispatchPlan& plan = check.plan;
  check.scratch = scratchOf(plan.scratchBytes());
  placeResults(log, check);
  if (!check.scratch || !check.results) {
    plan.giveUp(kNoMemoryReason, check.results != nullptr);
  }
  const std::vector<std::uint32_t> control = plan.controlBlock(
      check.scratch ? check.scratch->address : 0,
      check.results ? check.results->address + check.results_offset_bytes : control_->address + kControlBytes / 2,
      grid.base[0] + grid.counts[0] * (grid.base[1] + grid.counts[1] * grid.base[2]));

  recordBarrier(driver_, commands, kComputeStage | kTransferStage, kTransferStage);
  driver_.vkCmdUpdateBuffer(commands, control_->buffer, 0, control.size() * 4, control.data());
  if (check.results) {
    driver_.vkCmdFillBuffer(commands, check.results->buffer, check.results_offset_bytes, plan.resultBytes(), 0);
  }
  if (plan.scratchBytes() != 0) {
    driver_.vkCmdFillBuffer(commands, check.scratch->buffer, 0, plan.scratchBytes(), 0);
  }
  recordBarrier(driver_, commands, kTransferStage, kComputeStage);
  record_dispatch();
  for (std::size_t index = 0; index < sweeps_.size(); ++index) {
    if (const auto [columns, rows] = plan.sweepGroups(index); columns != 0) {
      recordBarrier(driver_, commands, kComputeStage, kComputeStage);
      driver_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, sweeps_[index]);
      driver_.vkCmdDispatch(commands, columns, rows, 1);
      driver_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, log.kernel().handle);
    }
  }
}

std::shared_ptr<Readback> KernelChecker::beforeExecution(VkQueue queue, std::shared_ptr<const AccessLog> log) {
  auto readback = std::make_shared<Readback>(driver_, std::move(log), resources_.host_buffers);
  const std::lock_guard lock(queue_mutex_);
  if (last_readback_ && last_queue_ != queue) {
    const auto deadline = std::chrono::steady_clock::now() + kLongestQueueWait;
    while (!last_readback_->hasArrived() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    if (!last_readback_->hasArrived()) {
      last_readback_->spoil();
      readback->spoil();
    }
  }
  last_queue_ = queue;
  last_readback_ = readback;
  return readback;
}

}  // namespace rollscope::layer
