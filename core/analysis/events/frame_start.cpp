#include "core/analysis/events/frame_start.h"

#include <algorithm>
#include <utility>

#include "core/model/thread_trace.h"

namespace rollscope {

std::int64_t measuredFrameStartNs(const Blocks& frame) {
  std::optional<std::int64_t> earliest_ns;
  for (const auto& block : frame) {
    for (const rscap::Submit& submit : block->submits) {
      for (const std::int64_t ns : {submit.cpu_start_ns, submit.gpu_start_ns}) {
        earliest_ns = isSpan(ns, ns) ? std::min(earliest_ns.value_or(ns), ns) : earliest_ns;
      }
    }
    for (std::size_t row = 0; !earliest_ns && row < block->events.start_ns.size(); ++row) {
      const std::int64_t ns = block->events.start_ns[row];
      earliest_ns = block->isTimed(row) && isSpan(ns, ns) ? std::optional(ns) : std::nullopt;
    }
  }
  return earliest_ns.value_or(0);
}

std::int64_t traceFrameStart(const ThreadTrace& trace, std::uint32_t frame) {
  const auto found = std::find_if(trace.engines.begin(), trace.engines.end(),
                                  [frame](const trace::Engine& engine) { return engine.frame == frame; });
  return found != trace.engines.end() ? found->frame_extent.begin : 0;
}

// In the ticks that eventTimes() gives for the event.
std::int64_t StartInFrame::frameStart(const EventRef& event) const {
  const std::uint32_t frame = event.block->frame;
  if (begun_.frame == frame) {
    return begun_.start;
  }
  const Blocks blocks = capture_->frame(frame);
  const auto& trace = capture_->trace;
  if (schedule_->of(event) == nullptr || !isOnScheduleAxis(*event.block)) {
    return trace ? trace->clock.toNs(traceFrameStart(*trace, frame))
                 : measuredFrameStartNs(blocks) - schedule_->origin_ns;
  }
  const Schedule* first = schedule_->of(capture_->locate(blocks.front()->first_event));
  const std::int64_t earliest =
      first == nullptr || first->start.empty() ? 0 : *std::min_element(first->start.begin(), first->start.end());
  return trace ? std::min(earliest, traceFrameStart(*trace, frame)) : earliest;
}

StartInFrame::Begun StartInFrame::lastFrame() const {
  const EventRef last = capture_->locate(capture_->eventCount() - 1);
  return last.block != nullptr ? Begun{last.block->frame, frameStart(last)} : begun_;
}

std::optional<Ticks> StartInFrame::operator()(const EventRef& event) {
  const std::optional<Ticks> start = schedule_->times(event).start;
  if (!start) {
    return std::nullopt;
  }
  if (std::exchange(frame_, event.block->frame) != event.block->frame) {
    frame_start_ = frameStart(event);
  }
  return Ticks{start->count - frame_start_, start->clock};
}

}  // namespace rollscope
