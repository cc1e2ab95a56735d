// Ranges of time, and how they map to pixels.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace rollscope::timeline {

// Ticks of whichever clock a timeline uses.
using Time = std::int64_t;

// Half open.
struct TimeRange {
  Time begin = 0;
  Time end = 0;

  Time length() const { return end - begin; }
  bool empty() const { return end <= begin; }
  Time middle() const { return begin + length() / 2; }
  bool contains(Time time) const { return begin <= time && time < end; }
  Time overlap(TimeRange other) const {
    return std::max<Time>(0, std::min(end, other.end) - std::max(begin, other.begin));
  }
  bool operator==(const TimeRange&) const = default;
};

// The least range that holds both.
inline TimeRange joined(const std::optional<TimeRange>& so_far, TimeRange next) {
  return so_far ? TimeRange{std::min(so_far->begin, next.begin), std::max(so_far->end, next.end)} : next;
}

// Maps a range of time onto pixels. The origin is subtracted while times are still integers, so a
// view far into a long capture keeps its precision.
class Scale {
 public:
  Scale(TimeRange range, int width_px)
      : range_{range.begin, std::max(range.end, range.begin + 1)},
        width_px_(std::max(width_px, 1)),
        pixels_per_tick_(width_px_ / static_cast<double>(range_.length())) {}

  TimeRange range() const { return range_; }
  int width() const { return width_px_; }
  double ticksPerPixel() const { return 1 / pixels_per_tick_; }
  double x(Time time) const { return static_cast<double>(time - range_.begin) * pixels_per_tick_; }
  // As x(), but held to just outside the view, where painting is safe.
  double clampedX(Time time) const { return std::clamp(x(time), -8.0, width_px_ + 8.0); }
  Time time(double x) const { return range_.begin + std::llround(x / pixels_per_tick_); }

 private:
  TimeRange range_;
  int width_px_;
  double pixels_per_tick_;
};

}  // namespace rollscope::timeline
