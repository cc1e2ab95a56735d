#include "app/recorder/injected/layer/hazards/race_checker.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "app/recorder/injected/instrument/shadow_layout.h"
#include "sweep_spirv.h"

namespace rollscope::hazards {
namespace {

constexpr VkPipelineStageFlags kTransferStage = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags kComputeStage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

// The control block's second half takes the results of a dispatch for which no memory could be had.
constexpr VkDeviceSize kControlBytes = 1 << 17;
constexpr VkDeviceSize kLargestResultChunkBytes = 1 << 22;
constexpr std::uint32_t kMostSweepGroups = 16384;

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

bool enableDeviceAddresses(layer::DeviceRequest& request) {
  constexpr auto kType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES;
  VkPhysicalDeviceBufferDeviceAddressFeatures supported{kType};
  request.querySupport(&supported);
  if (request.hasExtension(VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) || supported.bufferDeviceAddress == VK_FALSE) {
    return false;
  }
  VkBool32* const feature =
      request.promotedFeature(kType, &VkPhysicalDeviceBufferDeviceAddressFeatures::bufferDeviceAddress,
                              &VkPhysicalDeviceVulkan12Features::bufferDeviceAddress);
  if (feature == nullptr || !request.enableExtension(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME)) {
    return false;
  }
  *feature = VK_TRUE;
  return true;
}

// Once a program enables the Vulkan memory model, even the sweep's plain GLSL atomics need this.
template <typename Features>
void enableDeviceScope(layer::DeviceRequest& request, VkStructureType type) {
  const auto* asked = layer::findInChain<Features>(request.info().pNext, type);
  if (asked == nullptr || asked->vulkanMemoryModel == VK_FALSE) {
    return;
  }
  VkPhysicalDeviceVulkanMemoryModelFeatures supported{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
  request.querySupport(&supported);
  if (auto* features = request.featureStructure<Features>(type)) {
    features->vulkanMemoryModelDeviceScope = supported.vulkanMemoryModelDeviceScope;
  }
}

bool enableDeviceClock(layer::DeviceRequest& request) {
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

}  // namespace

Readback::Readback(const Driver& driver, std::shared_ptr<const Recording> recording, GpuBufferPool& pool)
    : driver_(driver), recording_(std::move(recording)) {
  for (const PlannedCheck& check : recording_->checks()) {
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

std::vector<Check> Readback::decode(double nanoseconds_per_tick) const {
  const std::vector<PlannedCheck>& planned = recording_->checks();
  std::vector<Check> checks(planned.size());
  std::set<std::pair<VkBuffer, VkDeviceSize>> overwritten;
  for (std::size_t index = planned.size(); index-- > 0;) {
    const PlannedCheck& check = planned[index];
    if (!check.results) {
      checks[index] = check.plan.decode({}, nanoseconds_per_tick);
    } else if (!hasArrived()) {
      checks[index].unchecked_reason = "its results could not be read back";
    } else if (spoiled_) {
      checks[index].unchecked_reason = "it may have run at the same time as a checked dispatch on another queue";
    } else if (!overwritten.emplace(check.results->buffer, check.results_offset_bytes).second) {
      checks[index].unchecked_reason = "its secondary command buffer ran again before the results were read";
    } else {
      const VkDeviceSize offset_bytes = copies_.at(check.results->buffer).offset_bytes + check.results_offset_bytes;
      checks[index] =
          check.plan.decode({host_->words + offset_bytes / 4, check.plan.resultBytes() / 4}, nanoseconds_per_tick);
    }
  }
  return checks;
}

Result<bool> RaceChecker::request(layer::DeviceRequest& request) {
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
  return enableDeviceClock(request);
}

RaceChecker::RaceChecker(const Driver& driver, const VkPhysicalDeviceMemoryProperties& memory)
    : driver_(driver),
      device_pool_(driver, memory, GpuBufferPool::Place::kDevice),
      host_pool_(driver, memory, GpuBufferPool::Place::kHost),
      control_(device_pool_.take(kControlBytes)) {}

RaceChecker::~RaceChecker() {
  driver_.vkDestroyPipeline(driver_.device, sweep_, nullptr);
  driver_.vkDestroyPipelineLayout(driver_.device, sweep_layout_, nullptr);
}

Result<std::unique_ptr<RaceChecker>> RaceChecker::create(const Driver& driver, const layer::AddonDevice& device,
                                                         bool device_clock) {
  VkPhysicalDeviceMemoryProperties memory{};
  reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(device.get_instance_function(
      device.instance, "vkGetPhysicalDeviceMemoryProperties"))(device.physical_device, &memory);
  VkPhysicalDeviceProperties properties{};
  reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(device.get_instance_function(
      device.instance, "vkGetPhysicalDeviceProperties"))(device.physical_device, &properties);

  auto checker = std::make_unique<RaceChecker>(driver, memory);
  checker->device_clock_ = device_clock;
  // Vulkan gives the shader clock no unit. On lavapipe and NVIDIA it is the timestamps' counter.
  checker->nanoseconds_per_tick_ = properties.limits.timestampPeriod;
  if (!checker->control_ || !checker->createSweep()) {
    return fail("the checker's own buffer or pipeline could not be created");
  }
  return checker;
}

bool RaceChecker::createSweep() {
  const VkPipelineLayoutCreateInfo layout{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof kSweepSpirv,
                                      kSweepSpirv};
  VkShaderModule module = VK_NULL_HANDLE;
  if (driver_.vkCreatePipelineLayout(driver_.device, &layout, nullptr, &sweep_layout_) != VK_SUCCESS ||
      driver_.vkCreateShaderModule(driver_.device, &code, nullptr, &module) != VK_SUCCESS) {
    return false;
  }
  const std::array<VkSpecializationMapEntry, 2> halves{{{0, 0, 4}, {1, 4, 4}}};
  const VkSpecializationInfo address{halves.size(), halves.data(), sizeof control_->address, &control_->address};
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                   VK_SHADER_STAGE_COMPUTE_BIT, module, "main", &address},
                                         .layout = sweep_layout_};
  const VkResult result = driver_.vkCreateComputePipelines(driver_.device, VK_NULL_HANDLE, 1, &info, nullptr, &sweep_);
  driver_.vkDestroyShaderModule(driver_.device, module, nullptr);
  return result == VK_SUCCESS;
}

std::shared_ptr<const GpuBuffer> RaceChecker::shadowOf(VkDeviceSize size_bytes) {
  const std::lock_guard lock(shadow_mutex_);
  if (!shadow_ || shadow_->size_bytes < size_bytes) {
    auto larger = device_pool_.take(size_bytes);
    if (!larger) {
      return nullptr;
    }
    shadow_ = std::move(larger);
  }
  return shadow_;
}

void RaceChecker::placeResults(Recording& recording, PlannedCheck& check) {
  ResultSpace& space = recording.resultSpace();
  const VkDeviceSize size_bytes = check.plan.resultBytes();
  if (!space.chunk || space.used_bytes + size_bytes > space.chunk->size_bytes) {
    const VkDeviceSize grown_bytes = space.chunk ? std::min(4 * space.chunk->size_bytes, kLargestResultChunkBytes) : 0;
    space = {device_pool_.take(std::max(size_bytes, grown_bytes))};
  }
  check.results = space.chunk;
  check.results_offset_bytes = std::exchange(space.used_bytes, space.used_bytes + size_bytes);
}

void RaceChecker::check(VkCommandBuffer commands, Recording& recording, const Dispatch& dispatch, const Grid& grid,
                        const std::function<void()>& record_dispatch) {
  const auto [width, height, depth] = grid.counts;
  PlannedCheck& check = recording.checks().emplace_back(
      PlannedCheck{ShadowPlan(recording.commands(), dispatch, recording.pipeline().bytes_per_cell,
                              std::uint64_t{width} * height * depth, device_clock_)});
  ShadowPlan& plan = check.plan;
  check.shadow = shadowOf(plan.shadowBytes());
  placeResults(recording, check);
  if (!check.shadow || !check.results) {
    plan.giveUp(kNoMemoryReason);
  }
  const std::vector<std::uint32_t> control = plan.controlBlock(
      check.shadow ? check.shadow->address : 0,
      check.results ? check.results->address + check.results_offset_bytes : control_->address + kControlBytes / 2,
      grid.base[0] + width * (grid.base[1] + height * grid.base[2]));

  recordBarrier(driver_, commands, kComputeStage | kTransferStage, kTransferStage);
  driver_.vkCmdUpdateBuffer(commands, control_->buffer, 0, control.size() * 4, control.data());
  if (check.results) {
    driver_.vkCmdFillBuffer(commands, check.results->buffer, check.results_offset_bytes, plan.resultBytes(), 0);
  }
  if (plan.shadowBytes() != 0) {
    driver_.vkCmdFillBuffer(commands, check.shadow->buffer, 0, plan.shadowBytes(), 0);
  }
  recordBarrier(driver_, commands, kTransferStage, kComputeStage);
  record_dispatch();
  if (plan.shadowBytes() != 0) {
    const std::uint32_t groups = (plan.largestRegionCells() - 1) / spirv::shadow::kSweepGroupSize + 1;
    recordBarrier(driver_, commands, kComputeStage, kComputeStage);
    driver_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, sweep_);
    driver_.vkCmdDispatch(commands, std::min(groups, kMostSweepGroups), plan.regionCount(), 1);
    driver_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, recording.pipeline().handle);
  }
}

std::shared_ptr<Readback> RaceChecker::beforeExecution(VkQueue queue, std::shared_ptr<const Recording> recording) {
  auto readback = std::make_shared<Readback>(driver_, std::move(recording), host_pool_);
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

}  // namespace rollscope::hazards
