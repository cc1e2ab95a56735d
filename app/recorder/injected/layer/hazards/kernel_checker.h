// Runs the kernel checks of instrument/ on a Vulkan device, and fetches their results.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/layer/device_request.h"
#include "app/recorder/injected/layer/hazards/access_log.h"
#include "app/recorder/injected/layer/resources.h"
#include "capture_format/support/result.h"

namespace rollscope::layer {

// The results of one execution's checks, on their way to the host.
class Readback {
 public:
  Readback(const Driver& driver, std::shared_ptr<const AccessLog> log, GpuBufferPool& pool);

  void record(VkCommandBuffer epilogue) const;
  bool hasArrived() const;
  void spoil() { spoiled_ = true; }
  Result<Words> resultsOf(const CheckedRun& run) const;

 private:
  const Driver& driver_;
  std::shared_ptr<const AccessLog> log_;  // keeps the buffers that are copied
  struct Copy {
    VkDeviceSize offset_bytes = 0;
    VkDeviceSize size_bytes = 0;
  };
  std::unordered_map<VkBuffer, Copy> copies_;
  std::shared_ptr<const GpuBuffer> host_;  // its first word turns to 1 when the rest is there
  std::atomic<bool> spoiled_ = false;
};

// One result for each of the log's checked runs. `readback` is null if the device has no checker.
std::vector<hazards::KernelCheckResult> readChecks(const AccessLog& log, const Readback* readback);

// Zero counts stand for an indirect dispatch.
struct Grid {
  std::array<std::uint32_t, 3> base{};
  std::array<std::uint32_t, 3> counts{};
};

// Every checked dispatch of a device uses one control block and one scratch buffer, so they run one at a time,
// between barriers. Safe for any thread.
class KernelChecker {
 public:
  // Adds the features that checking needs. Gives whether there is a device clock, or why it cannot check.
  static Result<bool> request(DeviceRequest& request);
  // It fills in the address of `options`.
  static Result<std::unique_ptr<KernelChecker>> create(const Driver& driver, Resources& resources,
                                                       const spirv::RewriteOptions& options);
  KernelChecker(const Driver& driver, Resources& resources, const spirv::RewriteOptions& options);
  ~KernelChecker();

  // Replaces the kernel's pipeline with one whose shader is rewritten. If any step of that fails, the original stays.
  void addChecks(Kernel& kernel, const spirv::Module& module, const spirv::ShaderAccesses& accesses,
                 const VkComputePipelineCreateInfo& info, const VkAllocationCallbacks* allocator) const;

  // Records the dispatch, which is the log's latest, with the checker's commands around it.
  void check(VkCommandBuffer commands, AccessLog& log, const spirv::DispatchFacts& facts, const Grid& grid,
             const std::function<void()>& record_dispatch);

  // Waits for checked work on another queue to finish. If it does not, both results are spoiled.
  std::shared_ptr<Readback> beforeExecution(VkQueue queue, std::shared_ptr<const AccessLog> log);

 private:
  bool createSweeps();
  std::shared_ptr<const GpuBuffer> scratchOf(VkDeviceSize size_bytes);
  void placeResults(AccessLog& log, CheckedRun& check);

  const Driver& driver_;
  Resources& resources_;
  std::shared_ptr<const GpuBuffer> control_;
  spirv::RewriteOptions options_;
  std::vector<VkPipeline> sweeps_;  // for each kernel check; null if it has none

  std::mutex scratch_mutex_;
  std::shared_ptr<const GpuBuffer> scratch_;
  std::mutex queue_mutex_;
  VkQueue last_queue_ = VK_NULL_HANDLE;
  std::shared_ptr<Readback> last_readback_;
};

}  // namespace rollscope::layer
