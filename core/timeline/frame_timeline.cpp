#include "core/timeline/frame_timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/analysis/events/frame_start.h"
#include "core/analysis/timing/submit_rows.h"
#include "core/model/event_times.h"

namespace rollscope::compute {
namespace {

using timeline::ItemId;

constexpr std::size_t kHistogramBins = 24;
constexpr std::size_t kMaxLabelRows = 3;
constexpr std::size_t kMaxQueues = 64;

struct Interval {
  TimeRange range;
  ItemId id;
};

// Queues run in order as a rule, but command buffers may overlap.
void fillLanes(LaneStack& lanes, std::vector<Interval>& intervals) {
  const auto starts_earlier = [](const Interval& a, const Interval& b) { return a.range.begin < b.range.begin; };
  if (!std::is_sorted(intervals.begin(), intervals.end(), starts_earlier)) {
    std::stable_sort(intervals.begin(), intervals.end(), starts_earlier);
  }
  for (const Interval& interval : intervals) {
    lanes.append(interval.range, interval.id);
  }
}

// One queue's part of the frame, in execution order.
struct QueueContents {
  std::vector<Interval> submits;
  std::vector<Interval> work;
  std::vector<std::uint32_t> work_keys;  // equal for work that folds together
  std::vector<Interval> barriers;
  std::vector<Interval> activities;
  std::array<std::vector<Interval>, kMaxLabelRows> labels;
  LabelId last_label = 0;
  std::vector<LabelId> open_labels;  // of `last_label`, the outermost first
};

class FrameTimelineBuilder {
 public:
  FrameTimelineBuilder(const Capture& capture, std::uint32_t frame)
      : capture_(capture), timeline_{.frame = frame}, blocks_(capture.frame(frame)) {}

  FrameTimeline build() {
    timeline_.first_event = blocks_.empty() ? 0 : blocks_.front()->first_event;
    timeline_.origin_ns = measuredFrameStartNs(blocks_);
    for (const auto& block : blocks_) {
      addBlock(*block);
    }
    fillLanes(timeline_.submit_calls, submit_calls_);
    for (auto& [queue, contents] : queues_) {
      addQueue(queue, contents);
    }
    return std::move(timeline_);
  }

 private:
  std::optional<TimeRange> place(std::int64_t start_ns, std::int64_t end_ns) {
    if (!isSpan(start_ns, end_ns)) {
      return std::nullopt;
    }
    const TimeRange range{start_ns - timeline_.origin_ns, end_ns - timeline_.origin_ns};
    timeline_.extent = timeline::joined(timeline_.extent, range);
    return range;
  }

  void addBlock(const Block& block) {
    std::size_t next_range = 0;
    forEachSubmit(block, [&](const rscap::Submit& submit, std::size_t first, std::size_t end) {
      if (queues_.size() >= kMaxQueues && !queues_.contains(submit.queue)) {
        return;
      }
      QueueContents& contents = queues_[submit.queue];
      addSubmit(submit, contents);
      for (std::size_t row = first; row < end; ++row) {
        addEvent(block, row, contents);
      }
      // Ranges are in the order of their submissions. A copy between two of them is told by its time.
      for (; next_range < block.ranges.size(); ++next_range) {
        const rscap::Range& range = block.ranges[next_range];
        const bool within = range.start_ns >= submit.gpu_start_ns && range.end_ns <= submit.gpu_end_ns;
        if (range.first_command > end || (range.first_command == end && range.start_ns != 0 && !within)) {
          break;
        }
        addActivity(block, range, contents);
      }
    });
  }

  void addSubmit(const rscap::Submit& submit, QueueContents& contents) {
    if (submit.continued && !timeline_.submits.empty()) {
      return;
    }
    const auto id = static_cast<ItemId>(timeline_.submits.size());
    const SubmitTimes times{submit.queue, place(submit.cpu_start_ns, submit.cpu_end_ns),
                            place(submit.gpu_start_ns, submit.gpu_end_ns)};
    timeline_.submits.push_back(times);
    if (times.cpu) {
      submit_calls_.push_back({*times.cpu, id});
    }
    if (times.gpu) {
      contents.submits.push_back({*times.gpu, id});
    }
  }

  void addActivity(const Block& block, const rscap::Range& range, QueueContents& contents) {
    const auto time =
        range.kind != rscap::RangeKind::kCommandBuffer ? place(range.start_ns, range.end_ns) : std::nullopt;
    if (time) {
      contents.activities.push_back({*time, static_cast<ItemId>(timeline_.activities.size())});
      Activity& activity = timeline_.activities.emplace_back(Activity{range.kind, range.name});
      const auto pass = std::partition_point(block.passes.begin(), block.passes.end(), [&](const RenderPass& each) {
        return each.end_row <= range.first_command;
      });
      if (range.kind == rscap::RangeKind::kRenderPass && pass != block.passes.end() &&
          pass->first_row < range.end_command) {
        activity.pass.emplace().add(capture_.names, block, *pass);
      }
    }
  }

  void addEvent(const Block& block, std::size_t row, QueueContents& contents) {
    const rscap::Commands& events = block.events;
    const EventKind kind = events.kind[row];
    timeline_.submits.back().draws += kind == EventKind::kDraw ? 1 : 0;
    timeline_.submits.back().dispatches += kind == EventKind::kDispatch ? 1 : 0;
    const EventTimes times = eventTimes(block, nullptr, row);
    const auto range = times.start && times.end ? place(times.start->count, times.end->count) : std::nullopt;
    timeline_.shared_times |= times.basis == Basis::kShared && times.duration;
    if (!range) {
      ++timeline_.untimed_events;
      return;
    }
    const Interval interval{*range, static_cast<ItemId>(block.first_event + row - timeline_.first_event)};
    addLabels(valueAt(events.label, row), *range, contents);
    if (kind == EventKind::kBarrier) {
      contents.barriers.push_back(interval);
      return;
    }
    // Draws of one pipeline fold whatever their size; dispatches only if the grid is the same too.
    const auto grid = [&](const auto& column) { return kind == EventKind::kDispatch ? valueAt(column, row) : 0; };
    const std::array<std::uint32_t, 5> key{static_cast<std::uint32_t>(kind), valueAt(events.pipeline, row),
                                           grid(events.size_x), grid(events.size_y), grid(events.size_z)};
    contents.work.push_back(interval);
    contents.work_keys.push_back(keys_.try_emplace(key, keys_.size()).first->second);
  }

  void addLabels(LabelId label, TimeRange range, QueueContents& contents) const {
    std::size_t kept = contents.open_labels.size();
    if (label != contents.last_label) {
      std::vector<LabelId> path;
      for (LabelId id = label; id != 0;) {
        path.insert(path.begin(), id);
        const LabelId parent = capture_.names.label(id).parent;
        id = parent < id && path.size() < 64 ? parent : 0;
      }
      path.resize(std::min(path.size(), kMaxLabelRows));
      kept = std::mismatch(path.begin(), path.end(), contents.open_labels.begin(), contents.open_labels.end()).first -
             path.begin();
      contents.open_labels = std::move(path);
      contents.last_label = label;
    }
    for (std::size_t depth = 0; depth < contents.open_labels.size(); ++depth) {
      std::vector<Interval>& row = contents.labels[depth];
      if (depth < kept) {
        row.back().range = timeline::joined(row.back().range, range);
      } else {
        row.push_back({range, contents.open_labels[depth]});
      }
    }
  }

  void addQueue(rscap::QueueId queue, QueueContents& contents) {
    QueueLanes& lanes = timeline_.queues.emplace_back();
    lanes.queue = queue;
    std::vector<Interval> folds;
    for (const Repeat& repeat : findRepeats(contents.work_keys)) {
      if (repeat.times > 1) {
        timeline_.folds.push_back(makeFold(repeat, std::span(contents.work).subspan(repeat.first, repeat.size())));
        folds.push_back({timeline_.folds.back().range, static_cast<ItemId>(timeline_.folds.size() - 1)});
      }
    }
    fillLanes(lanes.folds, folds);
    fillLanes(lanes.submits, contents.submits);
    fillLanes(lanes.work, contents.work);
    fillLanes(lanes.barriers, contents.barriers);
    fillLanes(lanes.activities, contents.activities);
    for (std::size_t depth = 0; depth < kMaxLabelRows; ++depth) {
      for (const Interval& label : contents.labels[depth]) {
        lanes.labels.row(depth).append(label.range, label.id);
      }
    }
    addIdleGaps(contents.submits, lanes);
  }

  // `submits` is sorted by now.
  static void addIdleGaps(const std::vector<Interval>& submits, QueueLanes& lanes) {
    std::int64_t busy_until = 0;
    for (const Interval& submit : submits) {
      if (submit.range.begin > busy_until) {
        lanes.idle.append({busy_until, submit.range.begin}, submit.id);
      }
      busy_until = std::max(busy_until, submit.range.end);
    }
  }

  Fold makeFold(const Repeat& repeat, std::span<const Interval> work) const {
    Fold fold{.range = work.front().range, .last_event = timeline_.first_event + work.back().id, .times = repeat.times};
    std::vector<std::int64_t> rounds_ns(repeat.times);
    std::string names;
    for (std::size_t index = 0; index < work.size(); ++index) {
      const EventIndex event = timeline_.first_event + work[index].id;
      const EventRef place = capture_.locate(event);
      fold.range = timeline::joined(fold.range, work[index].range);
      fold.work_ns += work[index].range.length();
      if (eventTimes(*place.block, nullptr, place.row).basis == Basis::kShared) {
        fold.basis = Basis::kShared;
      }
      rounds_ns[index / repeat.period] += work[index].range.length();
      if (index < repeat.period) {
        fold.pattern.push_back(event);
        names += (index == 0 ? "" : ", ") + workName(capture_, place);
      }
    }
    fold.title = formatCount(repeat.times) + " × " + (repeat.period == 1 ? names : "(" + names + ")");
    fold.histogram = makeHistogram(std::move(rounds_ns), kHistogramBins);
    return fold;
  }

  const Capture& capture_;
  FrameTimeline timeline_;
  Blocks blocks_;
  std::vector<Interval> submit_calls_;
  std::map<rscap::QueueId, QueueContents> queues_;
  std::map<std::array<std::uint32_t, 5>, std::uint32_t> keys_;
};

// Leaves out trailing dimensions of 1.
std::string dimensionsText(std::uint32_t x, std::uint32_t y, std::uint32_t z, std::string_view noun) {
  if (z > 1) {
    return fmt::format("{} × {} × {} {}s", formatCount(x), formatCount(y), formatCount(z), noun);
  }
  return y > 1 ? fmt::format("{} × {} {}s", formatCount(x), formatCount(y), noun) : countOf(x * y * z, noun);
}

}  // namespace

const Fold* FrameTimeline::foldFor(std::optional<EventIndex> event) const {
  const auto rank = [&](const Fold& fold) {
    return std::pair(event >= fold.pattern.front() && event <= fold.last_event, fold.work_ns);
  };
  const auto best =
      std::max_element(folds.begin(), folds.end(), [&](const Fold& a, const Fold& b) { return rank(a) < rank(b); });
  return best == folds.end() ? nullptr : &*best;
}

FrameTimeline buildFrameTimeline(const Capture& capture, std::uint32_t frame) {
  return FrameTimelineBuilder(capture, frame).build();
}

std::string gridText(const Capture& capture, const EventRef& event) {
  const rscap::Commands& events = event.block->events;
  if (events.kind[event.row] != EventKind::kDispatch) {
    return {};
  }
  const std::string grid = event.block->has(event.row, rscap::kSizeUnknown)
                               ? "an unknown number of workgroups"
                               : dimensionsText(valueAt(events.size_x, event.row), valueAt(events.size_y, event.row),
                                                valueAt(events.size_z, event.row), "workgroup");
  const rscap::Pipeline pipeline = capture.names.pipeline(valueAt(events.pipeline, event.row));
  return pipeline.group_x == 0
             ? grid
             : grid + " of " + dimensionsText(pipeline.group_x, pipeline.group_y, pipeline.group_z, "thread");
}

std::string workName(const Capture& capture, const EventRef& event) {
  const Names& names = capture.names;
  const rscap::Commands& events = event.block->events;
  const PipelineId pipeline = valueAt(events.pipeline, event.row);
  for (const StringId name : {names.pipeline(pipeline).name, names.label(valueAt(events.label, event.row)).name}) {
    if (name != 0) {
      return std::string(names.text(name));
    }
  }
  return pipeline != 0 ? names.pipelineName(pipeline) : std::string(names.text(valueAt(events.name, event.row)));
}

}  // namespace rollscope::compute
