// When a frame starts, which is where the window counts time from.
#pragma once

#include <cstdint>
#include <optional>

#include "core/analysis/rolls/capture_schedule.h"

namespace rollscope {

// A measured frame's earliest submission, on the recording's own clock.
std::int64_t measuredFrameStartNs(const Blocks& frame);
// In the trace's cycles.
std::int64_t traceFrameStart(const ThreadTrace& trace, std::uint32_t frame);

// Gives an event's start from that of its frame. It keeps the last frame's, so each thread needs its own copy.
class StartInFrame {
 public:
  // A frame that began in an earlier part of the capture.
  struct Begun {
    std::optional<std::uint32_t> frame;
    std::int64_t start;
  };

  // The capture and the schedule must outlive this.
  StartInFrame(const Capture& capture, const CaptureSchedule& schedule, Begun begun = {})
      : capture_(&capture), schedule_(&schedule), begun_(begun) {}

  std::optional<Ticks> operator()(const EventRef& event);
  Begun lastFrame() const;

 private:
  std::int64_t frameStart(const EventRef& event) const;

  const Capture* capture_;
  const CaptureSchedule* schedule_;
  Begun begun_;
  std::optional<std::uint32_t> frame_;
  std::int64_t frame_start_ = 0;
};

}  // namespace rollscope
