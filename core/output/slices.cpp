#include "core/output/slices.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/event_times.h"

namespace rollscope {
namespace {

using Track = Slice::Track;

std::pair<Track, std::uint32_t> trackOfEvent(const Block& block, std::size_t row, const EventTimes& times) {
  if (block.events.kind[row] == EventKind::kBarrier) {
    return {Track::kBarriers, 0};
  }
  if (times.context) {
    return block.isDraw(row) ? std::pair(Track::kContext, std::uint32_t{*times.context})
                             : std::pair(Track::kDispatches, 0U);
  }
  const auto next = std::partition_point(block.submits.begin(), block.submits.end(),
                                         [&](const rscap::Submit& submit) { return submit.first_command <= row; });
  return {Track::kQueue, next == block.submits.begin() ? 0 : std::prev(next)->queue};
}

Slice heldBank(const ContextSpan& span, const Schedule& schedule) {
  return {Track::kBankHeld, span.bank, schedule.clock.toNs(span.open), schedule.clock.toNs(span.retire), {},
          schedule.basis};
}

}  // namespace

std::string trackName(const Capture& capture, Slice::Track track, std::uint32_t number) {
  const std::string_view queue = capture.names.text(capture.names.queue(number).name);
  switch (track) {
    case Track::kFrames:
      return "Frames";
    case Track::kLabels:
      return number == 0 ? "Labels" : fmt::format("Labels, level {}", number + 1);
    case Track::kStalls:
      return "Stalls";
    case Track::kContext:
      return fmt::format("Context {}", number);
    case Track::kDispatches:
      return "Dispatches";
    case Track::kBarriers:
      return "Barriers";
    case Track::kQueue:
      return queue.empty() ? "Queue" : std::string(queue);
    case Track::kSubmits:
      return "CPU submits";
    default:
      return "Busy contexts";
  }
}

// Joins the events under a label, or in a frame, into one slice.
class Slicer::SpanJoiner {
 public:
  explicit SpanJoiner(const Visit& visit) : visit_(visit) {}

  void useNames(const Names& names) { names_ = &names; }

  void add(const Slice& event) {
    if (frame_ && frame_number_ != event.block->frame) {
      close();
    }
    if (!frame_) {
      frame_number_ = event.block->frame;
      frame_ = Slice{Track::kFrames, 0, event.start_ns, event.end_ns, {}, spanBasis(event)};
    }
    enter(valueAt(event.block->events.label, event.row), event);
    for (auto& [label, slice] : labels_) {
      widen(slice, event);
    }
    widen(*frame_, event);
  }

  void close() {
    leaveTo(0);
    if (frame_) {
      const std::string name = fmt::format("Frame {}", frame_number_);
      frame_->name = name;
      visit_(*frame_);
      frame_.reset();
    }
  }

 private:
  static constexpr std::size_t kMaxDepth = 16;

  // What is shared among the events was measured for all of them.
  static Basis spanBasis(const Slice& event) { return event.basis == Basis::kShared ? Basis::kMeasured : event.basis; }

  static void widen(Slice& slice, const Slice& event) {
    slice.start_ns = std::min(slice.start_ns, event.start_ns);
    slice.end_ns = std::max(slice.end_ns, event.end_ns);
  }

  void enter(LabelId label, const Slice& event) {
    if (label == (labels_.empty() ? 0 : labels_.back().first)) {
      return;
    }
    std::vector<LabelId> path;
    for (; label != 0 && path.size() < kMaxDepth; label = names_->label(label).parent) {
      path.insert(path.begin(), label);
    }
    std::size_t shared = 0;
    while (shared < std::min(path.size(), labels_.size()) && labels_[shared].first == path[shared]) {
      ++shared;
    }
    leaveTo(shared);
    for (std::uint32_t depth = shared; depth < path.size(); ++depth) {
      labels_.emplace_back(path[depth],
                           Slice{Track::kLabels, depth, event.start_ns, event.end_ns, {}, spanBasis(event)});
    }
  }

  void leaveTo(std::size_t depth) {
    for (; labels_.size() > depth; labels_.pop_back()) {
      auto& [label, slice] = labels_.back();
      slice.name = names_->text(names_->label(label).name);
      visit_(slice);
    }
  }

  const Names* names_ = nullptr;
  const Visit& visit_;
  std::optional<Slice> frame_;
  std::uint32_t frame_number_ = 0;
  std::vector<std::pair<LabelId, Slice>> labels_;
};

Slicer::Slicer(const ExportOptions& options, Visit visit)
    : scope_(options.scope),
      test_(options.scope),
      parts_(options.settings, options.run),
      visit_(std::move(visit)),
      joiner_(std::make_unique<SpanJoiner>(visit_)) {}

Slicer::~Slicer() = default;

void Slicer::add(const Capture& capture, bool is_last) {
  joiner_->useNames(capture.names);
  const std::int64_t origin_ns = parts_.originNs(capture);
  for (const auto& block : capture.blocks) {
    const auto schedule = parts_.scheduler.next(capture, *block);
    if (!scope_.holdsFrame(block->frame)) {
      continue;
    }
    const std::vector<bool> in_scope = test_.rowsOf(capture.names, *block, schedule.get(), origin_ns);
    for (std::size_t row = 0; row < block->size(); ++row) {
      if (const EventTimes times = eventTimes(*block, schedule.get(), row, origin_ns); times.basis && in_scope[row]) {
        const auto [track, number] = trackOfEvent(*block, row, times);
        const Slice slice{track,
                          number,
                          times.start->ns(),
                          times.end->ns(),
                          capture.names.text(valueAt(block->events.name, row)),
                          *times.basis,
                          block.get(),
                          row};
        joiner_->add(slice);
        visit_(slice);
      }
    }
    // Modelled stalls have no place on a measured axis, nor measured submits on a modelled one.
    if (schedule && isOnScheduleAxis(*block)) {
      for (const Stall& stall : schedule->stalls) {
        if (!in_scope[stall.event - block->first_event]) {
          continue;
        }
        visit_({Track::kStalls, 0, schedule->clock.toNs(stall.start), schedule->clock.toNs(stall.end), "Context stall",
                Basis::kModelled, block.get(), stall.event - block->first_event});
      }
      for (const ContextSpan& span : schedule->contexts) {
        visit_(heldBank(span, *schedule));
      }
      last_schedule_ = schedule;
    }
    for (const rscap::Submit& submit : block->submits) {
      if (!block->events.start_ns.empty() && submit.cpu_start_ns != 0 && !submit.continued) {
        visit_({Track::kSubmits, 0, submit.cpu_start_ns - origin_ns, submit.cpu_end_ns - origin_ns, "Submit",
                Basis::kMeasured});
      }
    }
  }
  if (const auto open = parts_.scheduler.openContext();
      is_last && open && last_schedule_ && scope_.holdsFrame(capture.blocks.back()->frame)) {
    visit_(heldBank(*open, *last_schedule_));
  }
  if (is_last) {
    joiner_->close();
  }
}

}  // namespace rollscope
