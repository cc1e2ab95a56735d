#include "core/timeline/frame_view.h"

#include <algorithm>

#include "core/model/event_times.h"

namespace rollscope {
namespace {

CaptureSchedule inNanosecondsFromZero(CaptureSchedule whole) {
  const Schedule* const first = whole.first();
  const Clock clock = first->clock;
  const std::int64_t origin = first->start.empty() ? 0 : *std::min_element(first->start.begin(), first->start.end());
  const auto convert = [&](auto&... cycles) { ((cycles = clock.toNs(cycles - origin)), ...); };
  for (auto& shared : whole.blocks) {
    if (!shared) {
      continue;
    }
    Schedule schedule = *shared;
    schedule.clock = {};
    for (std::size_t row = 0; row < schedule.start.size(); ++row) {
      convert(schedule.start[row], schedule.end[row]);
    }
    for (Stall& stall : schedule.stalls) {
      convert(stall.start, stall.end);
      stall.idle = clock.toNs(stall.idle);
    }
    for (ContextSpan& span : schedule.contexts) {
      convert(span.open, span.retire);
    }
    shared = std::make_shared<const Schedule>(std::move(schedule));
  }
  if (whole.last_context) {
    convert(whole.last_context->open, whole.last_context->retire);
  }
  return whole;
}

void addMeasuredEvents(FrameView& view) {
  const std::int64_t origin_ns = measuredOriginNs(*view.capture);
  for (const auto& block : view.capture->blocks) {
    for (std::size_t row = 0; row < block->size(); ++row) {
      if (const EventTimes times = eventTimes(*block, nullptr, row, origin_ns); times.basis) {
        auto& lanes = block->events.kind[row] == EventKind::kBarrier ? view.barriers : view.work;
        lanes.append({times.start->ns(), times.end->ns()}, block->first_event + row);
      }
    }
  }
}

}  // namespace

timeline::TimeRange FrameView::extent() const {
  return {0, rainbow ? rainbow->extent.end : std::max(work.extent().end, barriers.extent().end)};
}

bool FrameView::holds(EventIndex event) const { return capture->locate(event).block != nullptr; }

Capture onlyFrame(Capture capture, std::uint32_t frame) {
  capture.blocks = capture.frame(frame);
  return capture;
}

FrameView buildFrameView(const Capture& capture, std::uint32_t frame, const ModelSettings& settings, Run run,
                         Scenario scenario) {
  const auto alone = std::make_shared<const Capture>(onlyFrame(capture, frame));
  CaptureSchedule schedule = scheduleCapture(*alone, settings, run, scenario);
  FrameView view{.capture = alone};
  if (schedule.first() != nullptr) {
    schedule = inNanosecondsFromZero(std::move(schedule));
    view.rainbow = std::make_shared<const Rainbow>(buildRainbow(*alone, schedule));
  } else {
    addMeasuredEvents(view);
  }
  view.schedule = std::make_shared<const CaptureSchedule>(std::move(schedule));
  return view;
}

}  // namespace rollscope
