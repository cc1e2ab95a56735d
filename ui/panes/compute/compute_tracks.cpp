#include "ui/panes/compute/compute_tracks.h"

#include "ui/document/event_text.h"
#include "ui/document/pass_text.h"
#include "ui/document/scope_actions.h"

// The tracks' callbacks hold the snapshot and the frame by value, since a view may keep a track for longer
// than its ComputeTracks.
namespace rollscope::ui {
namespace {

using timeline::TimeFormat;

constexpr int kSlimRow = 16;

QString lengthText(TimeRange range, const TimeFormat& format) { return toQString(format.duration(range.length())); }

RichText describeSubmit(const compute::SubmitTimes& submit, ItemId id, const TimeFormat& format) {
  RichText text;
  text.title("Submit " + countText(id))
      .row("Dispatches", countText(submit.dispatches))
      .row("Draws", countText(submit.draws));
  text.heading("Timing (measured)")
      .row("The call, on the CPU", submit.cpu ? lengthText(*submit.cpu, format) : "unknown");
  if (submit.cpu && submit.gpu && submit.gpu->begin >= submit.cpu->begin) {
    text.row("From call to start", lengthText({submit.cpu->begin, submit.gpu->begin}, format));
  }
  return text.row("On the GPU", submit.gpu ? lengthText(*submit.gpu, format) : "unknown");
}

RichText describeFold(const Capture& capture, const compute::Fold& fold, const TimeFormat& format) {
  const auto time = [&](std::int64_t ns) { return toQString(format.duration(ns)); };
  RichText text;
  text.title(toQString(fold.title));
  for (const EventIndex event : fold.pattern) {
    const EventRef place = capture.locate(event);
    if (const std::string grid = compute::gridText(capture, place); !grid.empty()) {
      text.row(toQString(compute::workName(capture, place)), toQString(grid));
    }
  }
  text.heading("Timing (" + toQString(basisName(fold.basis)) + ")")
      .row("First start to last end", lengthText(fold.range, format));
  text.row("At work", time(fold.work_ns));
  if (fold.basis == Basis::kShared) {
    return text.row("Mean", time(fold.meanNs()));
  }
  const compute::Histogram& spread = fold.histogram;
  return text.row("Fastest", time(spread.least_ns))
      .row("Median", time(spread.median_ns))
      .row("Slowest", time(spread.most_ns));
}

QString workTitle(const compute::FrameTimeline& frame, rscap::QueueId queue) {
  bool draws = false;
  bool dispatches = false;
  for (const compute::SubmitTimes& submit : frame.submits) {
    draws |= submit.queue == queue && submit.draws > 0;
    dispatches |= submit.queue == queue && submit.dispatches > 0;
  }
  return draws && dispatches ? "Draws, dispatches" : draws ? "Draws" : "Dispatches";
}

}  // namespace

ComputeTracks::ComputeTracks(Snapshot snapshot, std::shared_ptr<const compute::FrameTimeline> frame)
    : snapshot_(std::move(snapshot)), frame_(std::move(frame)) {
  addSubmits("CPU submit calls", frame_->submit_calls);
  for (const compute::QueueLanes& queue : frame_->queues) {
    addQueue(queue);
  }
}

std::shared_ptr<IntervalTrack> ComputeTracks::addTrack(const QString& title, const timeline::LaneStack& lanes,
                                                       const QString& noun, ColorSource color) {
  auto track = std::make_shared<IntervalTrack>(title, std::shared_ptr<const timeline::LaneStack>(frame_, &lanes));
  track->noun = noun;
  track->row_height = kSlimRow;
  track->max_growth = 6;
  track->color = [color = std::move(color)](ItemId) { return color(); };
  if (!lanes.rows().empty()) {
    tracks_.push_back(track);
  }
  return track;
}

void ComputeTracks::addSubmits(const QString& title, const timeline::LaneStack& lanes) {
  const auto track = addTrack(title, lanes, "submit", [] { return theme().neutral; });
  track->label = [](ItemId id) { return "Submit " + countText(id); };
  track->describe = [frame = frame_](const TrackItem& item, const TimeFormat& format) {
    return describeSubmit(frame->submits[item.id], item.id, format);
  };
}

void ComputeTracks::addQueue(const compute::QueueLanes& queue) {
  const Names& names = snapshot_.capture->names;
  const rscap::Queue info = names.queue(queue.queue);
  if (frame_->queues.size() > 1) {
    const QString name = info.name != 0 ? toQString(names.text(info.name)) : "Queue";
    tracks_.push_back(std::make_shared<HeadingTrack>(name + QString(" %1.%2").arg(info.family).arg(info.index)));
  }
  addSubmits("Submits", queue.submits);
  addLabels(queue);
  addFolds(queue);
  addEvents(queue);
  addActivities(queue);
  addIdleGaps(queue);
}

void ComputeTracks::addIdleGaps(const compute::QueueLanes& queue) {
  const auto track = addTrack("Idle", queue.idle, "gap", [] { return theme().idle; });
  track->help =
      "The frame has begun, and this queue is running none of the program's submissions. The recorder reads its "
      "timestamps back in these gaps, which widens them.";
  track->label = [](ItemId) { return "idle"; };
  track->describe = [](const TrackItem& item, const TimeFormat& format) {
    return RichText()
        .title("Idle before submit " + countText(item.id))
        .row("Duration (measured)", lengthText(item.range, format));
  };
}

void ComputeTracks::addLabels(const compute::QueueLanes& queue) {
  const auto track = addTrack("Labels", queue.labels, {}, [] { return mix(theme().surface, theme().neutral, 0.45); });
  track->label = [capture = snapshot_.capture](ItemId id) {
    return toQString(capture->names.text(capture->names.label(id).name));
  };
  track->scopes_of = [capture = snapshot_.capture](ItemId id) { return partsOfLabel(capture->names.labelPath(id)); };
  track->describe = [capture = snapshot_.capture](const TrackItem& item, const TimeFormat& format) {
    return RichText()
        .title(toQString(capture->names.labelPath(item.id)))
        .row("Duration (measured)", lengthText(item.range, format));
  };
}

void ComputeTracks::addFolds(const compute::QueueLanes& queue) {
  const auto track = addTrack("Repeats", queue.folds, {}, {});
  track->help = "Work that repeats, folded into one bar. Click one for its histogram.";
  track->color = [capture = snapshot_.capture, frame = frame_](ItemId id) {
    return mix(theme().surface, workColor(*capture, frame->folds[id].pattern.front()), 0.5);
  };
  track->label = [frame = frame_](ItemId id) { return toQString(frame->folds[id].title); };
  track->scopes_of = [capture = snapshot_.capture, frame = frame_](ItemId id) {
    return partsOfEvent(*capture, frame->folds[id].pattern.front());
  };
  track->describe = [capture = snapshot_.capture, frame = frame_](const TrackItem& item, const TimeFormat& format) {
    return describeFold(*capture, frame->folds[item.id], format);
  };
  if (!queue.folds.rows().empty()) {
    fold_tracks_.push_back(track.get());
  }
}

void ComputeTracks::addActivities(const compute::QueueLanes& queue) {
  const auto track = addTrack("Passes, copies", queue.activities, {}, [] { return theme().neutral; });
  track->label = [capture = snapshot_.capture, frame = frame_](ItemId id) {
    const compute::Activity& activity = frame->activities[id];
    if (activity.pass) {
      return passTitle(*capture, *activity.pass);
    }
    return activity.kind == rscap::RangeKind::kRenderPass ? QString("Render pass")
                                                          : toQString(capture->names.text(activity.name));
  };
  track->scopes_of = [frame = frame_](ItemId id) {
    const std::optional<PassOutline>& pass = frame->activities[id].pass;
    return pass ? std::vector{Scope{.pass = pass->number}} : std::vector<Scope>();
  };
  track->describe = [capture = snapshot_.capture, frame = frame_, label = track->label](const TrackItem& item,
                                                                                        const TimeFormat& format) {
    const std::optional<PassOutline>& pass = frame->activities[item.id].pass;
    RichText text = pass ? passSummary(*capture, *pass) : RichText().title(label(item.id));
    return text.row("Duration (measured)", lengthText(item.range, format));
  };
}

void ComputeTracks::addEvents(const compute::QueueLanes& queue) {
  const EventIndex first = frame_->first_event;
  const auto work = addTrack(workTitle(*frame_, queue.queue), queue.work, "event", {});
  work->row_height = 20;
  work->max_growth = 16;
  work->color = [capture = snapshot_.capture, first](ItemId id) { return workColor(*capture, first + id); };
  work->label = [capture = snapshot_.capture, first](ItemId id) {
    return toQString(compute::workName(*capture, capture->locate(first + id)));
  };
  const auto barriers = addTrack("Barriers", queue.barriers, "barrier", [] { return theme().barrier; });
  barriers->help = "A barrier is what makes one dispatch wait for another. With light timing only its place is known.";
  for (const auto& track : {work, barriers}) {
    track->event_of = [first](ItemId id) { return first + id; };
    track->describe = [snapshot = snapshot_, first](const TrackItem& item, const TimeFormat& format) {
      return eventSummary(snapshot, first + item.id, format.unit);
    };
    if (!track->lanes().rows().empty()) {
      event_tracks_.push_back(track.get());
    }
  }
}

void ComputeTracks::showIn(TimelineView& view) const {
  const Time start = frame_->origin_ns - snapshot_.schedule->origin_ns;
  const timeline::Stretch whole{frame_->extent, start + frame_->extent.begin, start, frame_->frame};
  view.setTracks(tracks_);
  view.setCornerText(frame_->shared_times ? "measured, shared" : "measured");
  view.axis().setExtent(frame_->extent, timeline::TickRate::nanoseconds(),
                        std::make_shared<timeline::TimeMap>(std::vector{whole}));
}

Selection ComputeTracks::selectionOf(const TrackItem& item, const Document& document, TimeFormat format) const {
  if (const auto event = eventOf(item)) {
    return {.event = event};
  }
  const auto& track = static_cast<const IntervalTrack&>(*item.track);
  return {.frame = document.currentFrame(),
          .details = [describe = track.describe, item, format] { return describe(item, format); },
          .parts = track.scopesOf(item.id)};
}

std::optional<EventIndex> ComputeTracks::eventOf(const TrackItem& item) const {
  const bool is_event = std::count(event_tracks_.begin(), event_tracks_.end(), item.track) > 0;
  return is_event ? std::optional(frame_->first_event + item.id) : std::nullopt;
}

const compute::Fold* ComputeTracks::foldOf(const TrackItem& item) const {
  return std::count(fold_tracks_.begin(), fold_tracks_.end(), item.track) > 0 ? &frame_->folds[item.id] : nullptr;
}

std::optional<TrackItem> ComputeTracks::itemOf(EventIndex event) const {
  const EventRef place = snapshot_.capture->locate(event);
  const bool in_frame = place.block != nullptr && place.block->frame == frame_->frame;
  const std::optional<Ticks> start =
      in_frame ? eventTimes(*place.block, nullptr, place.row, frame_->origin_ns).start : std::nullopt;
  if (!start) {
    return std::nullopt;
  }
  for (const IntervalTrack* track : event_tracks_) {
    if (const auto item = track->find(static_cast<ItemId>(event - frame_->first_event), start->count)) {
      return item;
    }
  }
  return std::nullopt;
}

}  // namespace rollscope::ui
