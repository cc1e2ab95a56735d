// Lays out what a GPU measured of one frame: submissions, queues, work and its repeats.
#pragma once

#include <string>
#include <vector>

#include "core/model/capture.h"
#include "core/timeline/lane.h"
#include "core/timeline/pass_outline.h"
#include "core/timeline/repeats.h"

namespace rollscope::compute {

using timeline::LaneStack;
using timeline::TimeRange;

struct SubmitTimes {
  rscap::QueueId queue = 0;
  std::optional<TimeRange> cpu;
  std::optional<TimeRange> gpu;
  std::uint64_t draws = 0;
  std::uint64_t dispatches = 0;
};

// Draws or dispatches that repeat on one queue, whatever barriers and submissions lie between them.
struct Fold {
  std::string title;  // "500 × step", "250 × (real, imaginary)"
  TimeRange range;
  std::vector<EventIndex> pattern;  // the events of the first time round
  EventIndex last_event = 0;
  std::uint64_t times = 0;
  std::int64_t work_ns = 0;
  Basis basis = Basis::kMeasured;  // shared if any duration is, and then their spread says nothing
  Histogram histogram;             // of the time that one round takes

  std::int64_t meanNs() const { return work_ns / static_cast<std::int64_t>(times); }
};

// A render pass or a copy.
struct Activity {
  rscap::RangeKind kind;
  StringId name;
  std::optional<PassOutline> pass;  // none for a copy, or a pass with no draw
};

struct QueueLanes {
  rscap::QueueId queue = 0;
  LaneStack submits{4};     // ids index FrameTimeline::submits
  LaneStack idle;           // from the frame's first submit call on, when none of them is running
  LaneStack labels;         // a row for each depth; ids are LabelIds
  LaneStack folds{4};       // ids index FrameTimeline::folds
  LaneStack work{8};        // ids count from FrameTimeline::first_event
  LaneStack barriers{1};    // likewise
  LaneStack activities{4};  // ids index FrameTimeline::activities
};

// What was measured of one frame, in nanoseconds from `origin_ns`, the frame's earliest time.
struct FrameTimeline {
  std::uint32_t frame = 0;
  EventIndex first_event = 0;
  std::int64_t origin_ns = 0;
  TimeRange extent;
  std::vector<SubmitTimes> submits;
  LaneStack submit_calls{4};  // on the CPU; ids index `submits`
  std::vector<QueueLanes> queues;
  std::vector<Fold> folds;
  std::vector<Activity> activities;
  bool shared_times = false;         // some durations are even shares of a span
  std::uint64_t untimed_events = 0;  // left out, for want of good stamps

  // The fold of that event, or with no such event the one that takes longest. Null if there are none.
  const Fold* foldFor(std::optional<EventIndex> event) const;
};

FrameTimeline buildFrameTimeline(const Capture& capture, std::uint32_t frame);

// "16 workgroups of 64 threads", "8 × 8 workgroups of 16 × 16 threads"; empty for anything but a dispatch.
std::string gridText(const Capture& capture, const EventRef& event);
// Its pipeline's name, else its innermost label, else its pipeline's hash or its call.
std::string workName(const Capture& capture, const EventRef& event);

}  // namespace rollscope::compute
