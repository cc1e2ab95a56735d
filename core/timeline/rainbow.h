// Lays out the context timeline.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/analysis/rolls/capture_schedule.h"
#include "core/timeline/counter.h"
#include "core/timeline/lane.h"
#include "core/timeline/pass_outline.h"
#include "core/timeline/time_map.h"

namespace rollscope {

// Everything that the context timeline shows, indexed for painting. Times are the schedule's cycles.
struct Rainbow {
  Clock clock;
  Basis basis = Basis::kModelled;
  timeline::TimeRange extent;

  // The ids of these are event indices.
  std::array<timeline::LaneStack, kContextBanks> work;      // draws; dispatches in bank 0
  std::array<timeline::LaneStack, kContextBanks> contexts;  // each under its first draw
  timeline::LaneStack stalls;                               // under the draw that waited
  timeline::LaneStack barriers;
  timeline::LaneStack idle;     // no draw or dispatch runs; under the event that ends it
  timeline::LaneStack starved;  // idle during a stall

  timeline::LaneStack frames;           // ids are frame numbers
  timeline::LaneStack labels;           // a row per depth; ids are LabelIds
  timeline::LaneStack command_buffers;  // ids are the StringIds of their names
  timeline::LaneStack passes;           // ids index `pass_outlines`
  std::vector<PassOutline> pass_outlines;
  timeline::Counter busy_contexts;
  timeline::TimeMap time_map;  // a stretch for each frame

  // Empty if no such frame was scheduled.
  timeline::TimeRange frameRange(std::uint32_t frame) const { return time_map.frameRange(frame); }
};

// With `only_frame`, the other frames are left out; times stay those of the whole capture.
Rainbow buildRainbow(const Capture& capture, const CaptureSchedule& schedule,
                     std::optional<std::uint32_t> only_frame = std::nullopt);

}  // namespace rollscope
