#include "core/timeline/frame_trend.h"

#include <algorithm>
#include <utility>

namespace rollscope {

std::vector<FrameFigure> figuresOf(const Report& report) {
  std::vector<FrameFigure> figures;
  if (report.starvation) {
    figures.push_back(FrameFigure::kLoss);
  }
  if (std::any_of(report.frames.begin(), report.frames.end(),
                  [](const FrameSummary& frame) { return frame.measured_ns > 0; })) {
    figures.push_back(FrameFigure::kMeasured);
  }
  if (report.counts.rolls) {
    figures.push_back(FrameFigure::kRolls);
  }
  figures.push_back(FrameFigure::kEvents);
  return figures;
}

std::optional<std::int64_t> valueOf(const FrameSummary& frame, FrameFigure figure, Run run) {
  if (figure == FrameFigure::kLoss) {
    const RunTotals& totals = run == Run::kLight ? frame.light : frame.heavy;
    return totals.total_cycles > 0 ? std::optional(totals.lost_cycles) : std::nullopt;
  }
  if (figure == FrameFigure::kMeasured) {
    return frame.measured_ns > 0 ? std::optional(frame.measured_ns) : std::nullopt;
  }
  return static_cast<std::int64_t>(figure == FrameFigure::kRolls ? frame.rolls : frame.events);
}

std::optional<FrameTrend> trendOf(std::span<const FrameSummary> frames, FrameFigure figure, Run run) {
  std::vector<std::pair<std::int64_t, std::size_t>> values;
  values.reserve(frames.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (const auto value = valueOf(frames[index], figure, run)) {
      values.emplace_back(*value, index);
    }
  }
  if (values.empty()) {
    return std::nullopt;
  }
  // Asked in rising order, each search leaves out what lies below the last.
  auto nth = values.begin();
  const auto percentile = [&](std::size_t percent) {
    const auto from = nth;
    nth = values.begin() + static_cast<std::ptrdiff_t>((values.size() * percent + 99) / 100 - 1);
    std::nth_element(from, nth, values.end());
    return *nth;
  };
  const std::int64_t lower = percentile(25).first;
  const auto [median, median_frame] = percentile(50);
  const std::int64_t upper = percentile(75).first;
  const std::int64_t p95 = percentile(95).first;
  // Where most frames lose nothing, a loss of under 1% of the frame is still no news.
  const RunTotals& usual = run == Run::kLight ? frames[median_frame].light : frames[median_frame].heavy;
  const std::int64_t margin = std::max(median / 5, figure == FrameFigure::kLoss ? usual.total_cycles / 100 : 0);
  return FrameTrend{.figure = figure,
                    .frames = values.size(),
                    .median_frame = median_frame,
                    .median = median,
                    .p95 = p95,
                    .p99 = percentile(99).first,
                    .fence = std::max(upper + 3 * (upper - lower), median + margin)};
}

std::optional<FrameTrend> trendBrokenBy(const Report& report, std::size_t index, Run run) {
  constexpr std::size_t kFewestFrames = 5;
  for (const FrameFigure figure : figuresOf(report)) {
    const std::optional<FrameTrend> trend = trendOf(report.frames, figure, run);
    if (trend && trend->frames >= kFewestFrames && valueOf(report.frames[index], figure, run) > trend->fence) {
      return trend;
    }
  }
  return std::nullopt;
}

}  // namespace rollscope
