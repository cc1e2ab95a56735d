#pragma once

#include <array>
#include <atomic>
#include <functional>

#include "app/recorder/injected/layer/hazards/recording.h"
#include "capture_format/support/result.h"

namespace rollscope::hazards {

// The results of one execution's checks, on their way to the host.
class Readback {
 public:
  Readback(const Driver& driver, std::shared_ptr<const Recording> recording, GpuBufferPool& pool);

  void record(VkCommandBuffer epilogue) const;
  bool hasArrived() const;
  void spoil() { spoiled_ = true; }
  std::vector<Check> decode(double nanoseconds_per_tick) const;

 private:
  const Driver& driver_;
  std::shared_ptr<const Recording> recording_;
  struct Copy {
    VkDeviceSize offset_bytes = 0;
    VkDeviceSize size_bytes = 0;
  };
  std::unordered_map<VkBuffer, Copy> copies_;
  std::shared_ptr<const GpuBuffer> host_;  // its first word turns to 1 when the rest is there
  std::atomic<bool> spoiled_ = false;
};

// Zero counts stand for an indirect dispatch.
struct Grid {
  std::array<std::uint32_t, 3> base{};
  std::array<std::uint32_t, 3> counts{};
};

// The GPU side of --check-races. Every checked dispatch of a device uses one control block and one
// shadow, so they run one at a time, between barriers. Safe for any thread.
class RaceChecker {
 public:
  // Adds the features that checking needs. Gives whether there is a device clock, or why it cannot check.
  static Result<bool> request(layer::DeviceRequest& request);
  static Result<std::unique_ptr<RaceChecker>> create(const Driver& driver, const layer::AddonDevice& device,
                                                     bool device_clock);
  RaceChecker(const Driver& driver, const VkPhysicalDeviceMemoryProperties& memory);
  ~RaceChecker();

  std::uint64_t controlAddress() const { return control_->address; }
  bool hasDeviceClock() const { return device_clock_; }
  double nanosecondsPerTick() const { return nanoseconds_per_tick_; }

  // Records the dispatch, which is the recording's latest, with the checker's commands around it.
  void check(VkCommandBuffer commands, Recording& recording, const Dispatch& dispatch, const Grid& grid,
             const std::function<void()>& record_dispatch);

  // Waits for checked work on another queue to finish. If it does not, both results are spoiled.
  std::shared_ptr<Readback> beforeExecution(VkQueue queue, std::shared_ptr<const Recording> recording);

 private:
  bool createSweep();
  std::shared_ptr<const GpuBuffer> shadowOf(VkDeviceSize size_bytes);
  void placeResults(Recording& recording, PlannedCheck& check);

  const Driver& driver_;
  GpuBufferPool device_pool_;
  GpuBufferPool host_pool_;
  bool device_clock_ = false;
  double nanoseconds_per_tick_ = 1;
  std::shared_ptr<const GpuBuffer> control_;
  VkPipelineLayout sweep_layout_ = VK_NULL_HANDLE;
  VkPipeline sweep_ = VK_NULL_HANDLE;

  std::mutex shadow_mutex_;
  std::shared_ptr<const GpuBuffer> shadow_;
  std::mutex queue_mutex_;
  VkQueue last_queue_ = VK_NULL_HANDLE;
  std::shared_ptr<Readback> last_readback_;
};

}  // namespace rollscope::hazards
