// How one figure is spread over a capture's frames, and which frames lie far outside that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/analysis/rolls/stall_model.h"
#include "core/model/report.h"

namespace rollscope {

// In cycles, nanoseconds, rolls and events.
enum class FrameFigure : std::uint8_t { kLoss, kMeasured, kRolls, kEvents };

// Those that the report knows, the most telling first. There is always one.
std::vector<FrameFigure> figuresOf(const Report& report);
// None for a frame that was not timed, or not modelled.
std::optional<std::int64_t> valueOf(const FrameSummary& frame, FrameFigure figure, Run run);

// Percentiles are by nearest rank, so each is some frame's value.
struct FrameTrend {
  FrameFigure figure = FrameFigure::kEvents;
  std::size_t frames = 0;        // that have a value
  std::size_t median_frame = 0;  // an index
  std::int64_t median = 0;
  std::int64_t p95 = 0;
  std::int64_t p99 = 0;
  // Above this a frame is an outlier: three interquartile ranges over the upper quartile, and a fifth over the median.
  std::int64_t fence = 0;
};

// None if no frame has a value.
std::optional<FrameTrend> trendOf(std::span<const FrameSummary> frames, FrameFigure figure, Run run);
// The first trend in which that frame is an outlier. It takes five frames to tell.
std::optional<FrameTrend> trendBrokenBy(const Report& report, std::size_t index, Run run);

}  // namespace rollscope
