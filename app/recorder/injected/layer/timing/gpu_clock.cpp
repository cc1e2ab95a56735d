#include "app/recorder/injected/layer/timing/gpu_clock.h"

#include <chrono>
#include <cmath>

namespace rollscope::layer {
namespace {

// Far more than calibration error and drift, and far less than any counter takes to wrap.
constexpr double kWindowSlackNs = 20e6;

}  // namespace

std::int64_t nowNs() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void GpuClock::calibrate(std::uint64_t ticks, std::int64_t cpu_ns) {
  base_ticks_ = ticks;
  base_ns_ = cpu_ns;
}

// Stamps can be near 2^61, where a double is too coarse, so the base is subtracted as an integer.
double GpuClock::nsFromBase(std::uint64_t ticks, std::uint32_t valid_bits) const {
  const std::uint32_t unused_bits = 64 - valid_bits;
  return ns_per_tick_ * (static_cast<std::int64_t>((ticks - base_ticks_) << unused_bits) >> unused_bits);
}

void GpuClock::estimate(std::uint64_t first_ticks, std::uint32_t valid_bits, TimeWindow window) {
  if (first_ticks == 0) {
    return;
  }
  const std::optional<std::int64_t> ns = toCpuNs(first_ticks, valid_bits, window);
  calibrate(first_ticks, ns && *ns > window.submitted_ns ? *ns : window.submitted_ns);
}

std::optional<std::int64_t> GpuClock::toCpuNs(std::uint64_t ticks, std::uint32_t valid_bits, TimeWindow window) const {
  if (ticks == 0 || !base_ns_) {
    return std::nullopt;
  }
  const double offset_ns = nsFromBase(ticks, valid_bits);
  if (offset_ns < window.submitted_ns - *base_ns_ - kWindowSlackNs ||
      offset_ns > window.finished_ns - *base_ns_ + kWindowSlackNs) {
    return std::nullopt;
  }
  return *base_ns_ + std::llround(offset_ns);
}

}  // namespace rollscope::layer
