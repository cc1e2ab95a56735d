// Relates a device's timestamps to the CPU's clock.
#pragma once

#include <cstdint>
#include <optional>

namespace rollscope::layer {

// CLOCK_MONOTONIC.
std::int64_t nowNs();

// The CPU times between which a submission must have run.
struct TimeWindow {
  std::int64_t submitted_ns = 0;
  std::int64_t finished_ns = 0;
};

// Turns a device's timestamps into CPU time, from one moment that is known on both clocks.
class GpuClock {
 public:
  explicit GpuClock(double ns_per_tick = 1) : ns_per_tick_(ns_per_tick) {}

  void calibrate(std::uint64_t ticks, std::int64_t cpu_ns);

  // For a device that cannot be calibrated: moves the clock as little as it takes for a submission's
  // first stamp to lie in its window.
  void estimate(std::uint64_t first_ticks, std::uint32_t valid_bits, TimeWindow window);

  // Empty for a stamp that cannot be right: zero, or outside the window. A counter of fewer than 64 bits
  // is unwrapped towards the calibration.
  std::optional<std::int64_t> toCpuNs(std::uint64_t ticks, std::uint32_t valid_bits, TimeWindow window) const;

 private:
  double nsFromBase(std::uint64_t ticks, std::uint32_t valid_bits) const;

  double ns_per_tick_;
  std::uint64_t base_ticks_ = 0;
  std::optional<std::int64_t> base_ns_;
};

}  // namespace rollscope::layer
