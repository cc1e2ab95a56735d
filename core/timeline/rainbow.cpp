#include "core/timeline/rainbow.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "core/analysis/events/frame_start.h"

namespace rollscope {
namespace {

using timeline::ItemId;
using timeline::joined;
using timeline::Lane;
using timeline::LaneStack;
using timeline::Time;
using timeline::TimeRange;

constexpr std::size_t kMaxOverlapRows = 4;
constexpr std::size_t kMaxLabelRows = 6;

// A what-if may run a block's events in another order than that of its rows.
std::vector<std::uint32_t> workInTimeOrder(const Block& block, const Schedule& schedule) {
  std::vector<std::uint32_t> rows;
  rows.reserve(block.size());
  for (std::uint32_t row = 0; row < block.size(); ++row) {
    if (block.events.kind[row] != EventKind::kBarrier) {
      rows.push_back(row);
    }
  }
  const auto earlier = [&](std::uint32_t a, std::uint32_t b) { return schedule.start[a] < schedule.start[b]; };
  if (!std::is_sorted(rows.begin(), rows.end(), earlier)) {
    std::stable_sort(rows.begin(), rows.end(), earlier);
  }
  return rows;
}

LaneStack idleDuringStalls(const Lane& idle, const Lane& stalls) {
  Lane both;
  for (std::size_t i = 0, s = 0; i < idle.size() && s < stalls.size();) {
    const TimeRange gap = idle.range(i);
    const TimeRange stall = stalls.range(s);
    if (gap.overlap(stall) > 0) {
      both.append({std::max(gap.begin, stall.begin), std::min(gap.end, stall.end)}, stalls.id(s));
    }
    ++(gap.end < stall.end ? i : s);
  }
  return LaneStack(std::move(both));
}

// Joins runs of events under one label into a bar, at each depth.
class LabelRows {
 public:
  void add(const Names& names, LabelId label, TimeRange range, LaneStack& out) {
    if (label != innermost_) {
      innermost_ = label;
      reopen(pathOf(names, label), range.begin, out);
    }
    end_ = std::max(end_, range.end);
  }

  void closeAll(LaneStack& out) {
    innermost_ = 0;
    reopen({}, 0, out);
  }

 private:
  static std::vector<LabelId> pathOf(const Names& names, LabelId label) {
    std::vector<LabelId> path;
    // A program that never pops its labels nests them without end.
    for (; label != 0 && path.size() < 4 * kMaxLabelRows; label = names.label(label).parent) {
      path.push_back(label);
    }
    std::reverse(path.begin(), path.end());
    path.resize(std::min(path.size(), kMaxLabelRows));
    return path;
  }

  void reopen(const std::vector<LabelId>& path, Time now, LaneStack& out) {
    std::size_t kept = 0;
    while (kept < path.size() && kept < open_.size() && path[kept] == open_[kept].first) {
      ++kept;
    }
    for (; open_.size() > kept; open_.pop_back()) {
      out.row(open_.size() - 1).append({open_.back().second, end_}, open_.back().first);
    }
    for (; kept < path.size(); ++kept) {
      open_.emplace_back(path[kept], now);
    }
  }

  LabelId innermost_ = 0;
  std::vector<std::pair<LabelId, Time>> open_;
  Time end_ = 0;
};

timeline::TimeMap mapOfFrames(const Lane& frames, const Capture& capture) {
  std::vector<timeline::Stretch> stretches;
  stretches.reserve(frames.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const TimeRange range = frames.range(index);
    const Time start =
        capture.trace ? std::min(traceFrameStart(*capture.trace, frames.id(index)), range.begin) : range.begin;
    stretches.push_back({range, range.begin, start, frames.id(index)});
  }
  return timeline::TimeMap(std::move(stretches));
}

class RainbowBuilder {
 public:
  explicit RainbowBuilder(const Names& names) : names_(names) { out_.work.fill(LaneStack(kMaxOverlapRows)); }

  void addEvents(const Block& block, const Schedule& schedule) {
    out_.clock = schedule.clock;
    out_.basis = schedule.basis;
    if (block.frame != frame_) {
      closeFrame();
      frame_ = block.frame;
    }
    for (const std::uint32_t row : workInTimeOrder(block, schedule)) {
      addWork(block, schedule, row);
    }
    for (std::size_t row = 0; row < block.size(); ++row) {
      if (block.events.kind[row] == EventKind::kBarrier) {
        out_.barriers.row(0).append({schedule.start[row], schedule.end[row]}, block.first_event + row);
        frame_range_ = joined(frame_range_, {schedule.start[row], schedule.end[row]});
      }
    }
    addStalls(schedule.stalls);
    addCommandBuffers(block, schedule);
    addPasses(block, schedule);
  }

  // A context is listed when it closes, which may be in a later block than its draws. One none of
  // whose draws were added belongs to a frame that was left out.
  void addContext(const ContextSpan& span) {
    auto& draws = unclaimed_.at(span.bank);
    if (draws.empty() || draws.front().first > span.retire) {
      return;
    }
    out_.contexts.at(span.bank).row(0).append({span.open, span.retire}, draws.front().second);
    for (draws.pop_front(); !draws.empty() && draws.front().first < span.retire;) {
      draws.pop_front();
    }
    opens_.push_back(span.open);
    retires_.push_back(span.retire);
  }

  Rainbow finish() {
    closeFrame();
    out_.busy_contexts = timeline::Counter::ofIntervals(std::move(opens_), std::move(retires_));
    out_.starved = idleDuringStalls(out_.idle.row(0), out_.stalls.row(0));
    placeFrames();
    return std::move(out_);
  }

 private:
  void addWork(const Block& block, const Schedule& schedule, std::size_t row) {
    const TimeRange range{schedule.start[row], schedule.end[row]};
    const auto event = static_cast<ItemId>(block.first_event + row);
    const std::uint8_t bank = schedule.bank[row];
    out_.work.at(bank).append(range, event);
    if (block.isDraw(row)) {
      unclaimed_.at(bank).emplace_back(range.begin, event);
    }
    if (busy_until_ && range.begin > *busy_until_) {
      out_.idle.row(0).append({*busy_until_, range.begin}, event);
    }
    busy_until_ = std::max(busy_until_.value_or(range.end), range.end);
    frame_range_ = joined(frame_range_, range);
    labels_.add(names_, valueAt(block.events.label, row), range, out_.labels);
  }

  void addStalls(std::vector<Stall> stalls) {
    const auto earlier = [](const Stall& a, const Stall& b) { return a.start < b.start; };
    if (!std::is_sorted(stalls.begin(), stalls.end(), earlier)) {
      std::sort(stalls.begin(), stalls.end(), earlier);
    }
    for (const Stall& stall : stalls) {
      out_.stalls.row(0).append({stall.start, stall.end}, stall.event);
    }
  }

  void addCommandBuffers(const Block& block, const Schedule& schedule) {
    std::vector<std::pair<TimeRange, StringId>> buffers;
    for (const rscap::Range& range : block.ranges) {
      const std::size_t end = std::min<std::size_t>(range.end_command, block.size());
      if (range.kind == rscap::RangeKind::kCommandBuffer && range.first_command < end) {
        std::optional<TimeRange> all;
        for (std::size_t row = range.first_command; row < end; ++row) {
          all = joined(all, {schedule.start[row], schedule.end[row]});
        }
        buffers.emplace_back(all.value_or(TimeRange{}), range.name);
      }
    }
    std::stable_sort(buffers.begin(), buffers.end(),
                     [](const auto& a, const auto& b) { return a.first.begin < b.first.begin; });
    for (const auto& [range, name] : buffers) {
      out_.command_buffers.row(0).append(range, name);
    }
  }

  void addPasses(const Block& block, const Schedule& schedule) {
    for (const RenderPass& pass : block.passes) {
      if (out_.pass_outlines.empty() || out_.pass_outlines.back().number != pass.number) {
        closePass();
        out_.pass_outlines.emplace_back();
      }
      out_.pass_outlines.back().add(names_, block, pass);
      for (std::size_t row = pass.first_row; row < pass.end_row; ++row) {
        pass_range_ = joined(pass_range_, {schedule.start[row], schedule.end[row]});
      }
    }
  }

  void closePass() {
    if (const std::optional<TimeRange> range = std::exchange(pass_range_, std::nullopt)) {
      out_.passes.row(0).append(*range, out_.pass_outlines.size() - 1);
    }
  }

  void closeFrame() {
    closePass();
    labels_.closeAll(out_.labels);
    if (frame_range_) {
      frames_.emplace_back(*frame_range_, frame_);
    }
    frame_range_.reset();
  }

  // A frame lasts until its last context retires.
  void placeFrames() {
    const Time last_retirement = out_.busy_contexts.extent().end;
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      auto [range, frame] = frames_[i];
      const bool last = i + 1 == frames_.size();
      range.end = std::max(range.end, last ? last_retirement : frames_[i + 1].first.begin);
      out_.frames.row(0).append(range, frame);
    }
    out_.extent = out_.frames.extent();
    if (out_.busy_contexts.size() > 0) {
      out_.extent = joined(out_.extent, out_.busy_contexts.extent());
    }
  }

  const Names& names_;
  Rainbow out_;
  LabelRows labels_;
  std::array<std::deque<std::pair<Time, ItemId>>, kContextBanks> unclaimed_;  // draws whose context is open
  std::vector<Time> opens_;
  std::vector<Time> retires_;
  std::optional<Time> busy_until_;
  std::uint32_t frame_ = 0;
  std::optional<TimeRange> frame_range_;
  std::optional<TimeRange> pass_range_;
  std::vector<std::pair<TimeRange, std::uint32_t>> frames_;
};

}  // namespace

Rainbow buildRainbow(const Capture& capture, const CaptureSchedule& schedule, std::optional<std::uint32_t> only_frame) {
  RainbowBuilder builder(capture.names);
  for (std::size_t index = 0; index < schedule.blocks.size(); ++index) {
    const Block& block = *capture.blocks[index];
    if (const auto& block_schedule = schedule.blocks[index]) {
      if (only_frame.value_or(block.frame) == block.frame) {
        builder.addEvents(block, *block_schedule);
      }
      for (const ContextSpan& span : block_schedule->contexts) {
        builder.addContext(span);
      }
    }
  }
  if (schedule.last_context) {
    builder.addContext(*schedule.last_context);
  }
  Rainbow rainbow = builder.finish();
  rainbow.time_map = mapOfFrames(rainbow.frames.row(0), capture);
  return rainbow;
}

}  // namespace rollscope
