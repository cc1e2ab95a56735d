// What the places on a timeline's axis stand for: each frame's time starts over, and a long gap may be folded.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time_format.h"

namespace rollscope::timeline {

// A part of the axis that lies in one frame and has no fold.
struct Stretch {
  TimeRange range;       // on the axis
  Time real = 0;         // the capture's time at range.begin
  Time frame_start = 0;  // in the capture's time
  std::uint32_t frame = 0;

  Time realEnd() const { return real + range.length(); }
};

// A gap that takes less of the axis than it lasted.
struct FoldedGap {
  TimeRange range;
  Time real_length = 0;
};

// With no stretches, the axis is the capture's time.
class TimeMap {
 public:
  TimeMap() = default;
  // In order of time and of frames, and with no overlap.
  explicit TimeMap(std::vector<Stretch> stretches);

  Time realAt(Time place) const;
  Time placeOf(Time real) const { return folds_.empty() && unshifted_ ? real : foldedPlaceOf(real); }
  TimeRange placeOf(TimeRange real) const { return {placeOf(real.begin), placeOf(real.end)}; }
  Time sinceFrameStart(Time place) const;

  TimeRange extent() const;
  // All of the frame that a place lies in or follows. Empty if there are no frames.
  TimeRange frameAround(Time place) const;
  // Empty if there is no such frame.
  TimeRange frameRange(std::uint32_t frame) const;
  std::span<const FoldedGap> foldsIn(TimeRange range) const;

  // Round times since each frame's start, or the frames' numbers where those are too narrow for more.
  std::vector<RulerTick> ruler(const Scale& scale, const TimeFormat& format, double spacing_px) const;

 private:
  std::size_t indexAt(Time place) const;
  Time foldedPlaceOf(Time real) const;

  std::vector<Stretch> stretches_;
  std::vector<FoldedGap> folds_;
  bool unshifted_ = true;
};

}  // namespace rollscope::timeline
