// Chooses the frame that a report shows first.
#pragma once

#include <algorithm>
#include <tuple>

#include "core/model/report.h"

namespace rollscope {

// An index into Report::frames: the frame that the verdict is of or, without one, the longest after frame 0.
inline std::size_t worstFrameOf(const Report& report) {
  if (report.starvation) {
    return report.starvation->worst_frame;
  }
  const auto shorter = [](const FrameSummary& a, const FrameSummary& b) {
    return std::tie(a.measured_ns, a.events) < std::tie(b.measured_ns, b.events);
  };
  // Frame 0 holds the warm-up, and would nearly always be the longest.
  const bool skip_first = report.frames.size() > 1 && report.frames[0].frame == 0;
  return std::max_element(report.frames.begin() + (skip_first ? 1 : 0), report.frames.end(), shorter) -
         report.frames.begin();
}

// Its frame number; 0 if there are no frames.
inline std::uint32_t worstFrameNumber(const Report& report) {
  return report.frames.empty() ? 0 : report.frames[worstFrameOf(report)].frame;
}

}  // namespace rollscope
