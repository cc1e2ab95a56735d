#include "core/analysis/rolls/capture_schedule.h"

#include <algorithm>

namespace rollscope {

const Schedule* CaptureSchedule::first() const {
  const auto found = std::find_if(blocks.begin(), blocks.end(), [](const auto& block) { return block != nullptr; });
  return found == blocks.end() ? nullptr : found->get();
}

CaptureSchedule PartScheduler::next(const Capture& part) {
  CaptureSchedule schedule{.origin_ns = originNs(part)};
  for (const auto& block : part.blocks) {
    schedule.blocks.push_back(scheduler.next(part, *block));
  }
  schedule.last_context = scheduler.openContext();
  return schedule;
}

CaptureSchedule scheduleCapture(const Capture& capture, const ModelSettings& settings, Run run, Scenario scenario) {
  return PartScheduler(settings, run, scenario).next(capture);
}

std::size_t frameIndexOf(const Report& report, EventIndex event) {
  const auto after = std::partition_point(report.frames.begin(), report.frames.end(),
                                          [event](const FrameSummary& frame) { return frame.first_event <= event; });
  return after == report.frames.begin() ? 0 : after - report.frames.begin() - 1;
}

}  // namespace rollscope
