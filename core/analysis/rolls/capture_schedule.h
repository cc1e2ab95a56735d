// When every event of a capture ran, by the model or by the hardware.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/rolls/scheduler.h"
#include "core/base/scale.h"
#include "core/model/event_times.h"

namespace rollscope {

// One run of the model, or the hardware's own, over a whole capture.
struct CaptureSchedule {
  // One for each block of the capture; null where a block has no context state.
  std::vector<std::shared_ptr<const Schedule>> blocks;
  std::optional<ContextSpan> last_context;
  std::int64_t origin_ns = 0;  // measuredOriginNs()

  // Any one schedule, for its clock and basis. Null if there is none.
  const Schedule* first() const;
  const Schedule* of(const EventRef& event) const {
    return event.block != nullptr ? blocks[event.block_index].get() : nullptr;
  }
  EventTimes times(const EventRef& event) const { return eventTimes(*event.block, of(event), event.row, origin_ns); }
};

// Carries a run and the origin of time from each part of a capture to the next.
class PartScheduler {
 public:
  PartScheduler(const ModelSettings& settings, Run run, Scenario scenario = Scenario::kRecorded)
      : scheduler(settings, run, scenario) {}

  // That of the first part with a measured time.
  std::int64_t originNs(const Capture& part) {
    return origin_ns_ = origin_ns_ != 0 ? origin_ns_ : measuredOriginNs(part);
  }
  CaptureSchedule next(const Capture& part);

  Scheduler scheduler;

 private:
  std::int64_t origin_ns_ = 0;
};

CaptureSchedule scheduleCapture(const Capture& capture, const ModelSettings& settings, Run run,
                                Scenario scenario = Scenario::kRecorded);

// The index of the frame that holds `event`.
std::size_t frameIndexOf(const Report& report, EventIndex event);

}  // namespace rollscope
