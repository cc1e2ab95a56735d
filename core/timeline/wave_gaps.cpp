#include "core/timeline/wave_gaps.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/analysis/events/frame_start.h"
#include "core/model/thread_trace.h"

namespace rollscope::trace {
namespace {

using Bursts = std::vector<timeline::TimeRange>;

constexpr std::int64_t kLeastFoldsPerSecond = 10'000;
constexpr std::int64_t kGapToWork = 4;
constexpr std::int64_t kWorkToFold = 6;

// Ranges must come in order of start for the bursts to be apart.
void addToBursts(Bursts& bursts, timeline::TimeRange range, timeline::Time least_gap) {
  if (!bursts.empty() && range.begin - bursts.back().end < least_gap) {
    bursts.back() = timeline::joined(bursts.back(), range);
  } else {
    bursts.push_back(range);
  }
}

std::map<std::uint32_t, Bursts> workByFrame(const Capture& capture, timeline::Time least_gap) {
  std::map<std::uint32_t, Bursts> work;
  for (const Engine& engine : capture.trace->engines) {
    Bursts in_cycles;
    for (const sqtt::Wave& wave : engine.stream.waves) {
      addToBursts(in_cycles,
                  {static_cast<timeline::Time>(wave.start_cycles), static_cast<timeline::Time>(wave.end_cycles)},
                  least_gap);
    }
    for (const timeline::TimeRange burst : in_cycles) {
      work[engine.frame].push_back({engine.timeOf(burst.begin), engine.timeOf(burst.end)});
    }
  }
  for (const auto& block : capture.blocks) {
    const std::size_t end = std::min<std::size_t>(block->first_event + block->size(), capture.trace->events.size());
    for (std::size_t event = block->first_event; event < end; ++event) {
      work[block->frame].push_back(capture.trace->events[event].work);
    }
  }
  return work;
}

}  // namespace

timeline::TimeMap mapWork(const Capture& capture, bool fold) {
  const timeline::Time least_gap = std::max<timeline::Time>(capture.trace->clock.hz / kLeastFoldsPerSecond, 1);
  std::vector<timeline::Stretch> bursts;
  timeline::Time busy = 0;
  for (auto& [frame, ranges] : workByFrame(capture, least_gap)) {
    std::sort(ranges.begin(), ranges.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
    Bursts apart;
    for (const timeline::TimeRange range : ranges) {
      addToBursts(apart, range, least_gap);
    }
    const timeline::Time frame_start = traceFrameStart(*capture.trace, frame);
    for (const timeline::TimeRange range : apart) {
      const timeline::Time begin = bursts.empty() ? range.begin : std::max(range.begin, bursts.back().range.end);
      bursts.push_back({{begin, std::max(range.end, begin + 1)}, begin, frame_start, frame});
      busy += bursts.back().range.length();
    }
  }
  std::vector<timeline::Stretch> stretches;
  timeline::Time taken_out = 0;
  for (std::size_t index = 0; index < bursts.size(); ++index) {
    timeline::Stretch next = bursts[index];
    const timeline::TimeRange before = bursts[index > 0 ? index - 1 : 0].range;
    const timeline::Time gap = next.range.begin - before.end;
    const bool folds = fold && gap >= least_gap && gap > kGapToWork * std::max(before.length(), next.range.length());
    if (folds) {
      taken_out += gap - std::clamp<timeline::Time>(busy / std::ssize(bursts) / kWorkToFold, 1, gap);
    }
    next.range = {next.range.begin - taken_out, next.range.end - taken_out};
    if (index > 0 && !folds && stretches.back().frame == next.frame) {
      stretches.back().range.end = next.range.end;
    } else {
      stretches.push_back(next);
    }
  }
  return timeline::TimeMap(std::move(stretches));
}

}  // namespace rollscope::trace
