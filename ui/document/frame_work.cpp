#include "ui/document/frame_work.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/analysis/kernels/annotations.h"
#include "core/timeline/frame_timeline.h"
#include "ui/document/event_text.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMostWorkListed = 6;

struct PipelineWork {
  double ns = 0;
  std::uint64_t events = 0;
  bool shared = false;
  EventIndex longest = 0;
  double longest_ns = -1;
};

std::vector<PipelineWork> measuredWorkIn(const Snapshot& snapshot, std::uint32_t frame) {
  std::map<PipelineId, PipelineWork> by_pipeline;
  ScopeTest scope(snapshot.scope);
  for (const auto& block : snapshot.capture->frame(frame)) {
    const Schedule* schedule = snapshot.schedule->of(snapshot.capture->locate(block->first_event));
    if (block->events.start_ns.empty()) {
      continue;
    }
    const std::vector<bool> held =
        scope.rowsOf(snapshot.capture->names, *block, schedule, snapshot.schedule->origin_ns);
    for (std::size_t row = 0; row < block->size(); ++row) {
      const EventTimes times = eventTimes(*block, schedule, row);
      if (held[row] && times.duration && block->events.kind[row] != EventKind::kBarrier) {
        PipelineWork& work = by_pipeline[valueAt(block->events.pipeline, row)];
        const double ns = times.duration->fineNs();
        work.ns += ns;
        ++work.events;
        work.shared |= times.basis == Basis::kShared;
        work.longest = ns > work.longest_ns ? block->first_event + row : work.longest;
        work.longest_ns = std::max(work.longest_ns, ns);
      }
    }
  }
  std::vector<PipelineWork> ranked;
  ranked.reserve(by_pipeline.size());
  for (const auto& entry : by_pipeline) {
    ranked.push_back(entry.second);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.ns > b.ns; });
  ranked.resize(std::min(ranked.size(), kMostWorkListed));
  return ranked;
}

}  // namespace

RichText frameWork(const Document& document, std::size_t index) {
  const Capture& capture = document.capture();
  const std::uint32_t frame = document.report().frames[index].frame;
  RichText text;
  for (const compute::ResultCheck& check : compute::annotationsOf(capture, frame).checks) {
    text.heading("The program's check: " + toQString(check.name))
        .paragraph((check.passed() ? "Passed: " : "Failed: ") + toQString(compute::checkFigures(check)),
                   check.passed() ? Tone::kGood : Tone::kCritical);
  }
  for (const PipelineWork& work : measuredWorkIn(document.snapshot(), frame)) {
    const EventRef longest = capture.locate(work.longest);
    const bool named = valueAt(longest.block->events.pipeline, longest.row) != 0;
    text.heading(named ? toQString(compute::workName(capture, longest)) : "Work with no known pipeline");
    text.row("Time", document.nanosecondsText(nearestWhole(work.ns)) + (work.shared ? " (shared)" : " (measured)"));
    text.row("Events", countText(work.events));
    text.row("Longest", eventTitle(capture, work.longest), eventLink(work.longest));
  }
  return text;
}

}  // namespace rollscope::ui
