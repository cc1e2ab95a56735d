// Lays out one frame by itself, so that it can share an axis with another.
#pragma once

#include "core/timeline/rainbow.h"

namespace rollscope {

// One frame by itself, in nanoseconds from its start, so that frames of other captures, GPUs or
// scenarios can share its axis.
struct FrameView {
  std::shared_ptr<const Capture> capture;  // only that frame's blocks
  std::shared_ptr<const CaptureSchedule> schedule;
  std::shared_ptr<const Rainbow> rainbow;  // null without context state

  // Without context state: what was measured. Ids are event indices.
  timeline::LaneStack work{4};
  timeline::LaneStack barriers{1};

  timeline::TimeRange extent() const;
  bool holds(EventIndex event) const;
};

// A capture of that frame alone. Its events keep their numbers.
Capture onlyFrame(Capture capture, std::uint32_t frame);

FrameView buildFrameView(const Capture& capture, std::uint32_t frame, const ModelSettings& settings, Run run,
                         Scenario scenario = Scenario::kRecorded);

}  // namespace rollscope
