// The tracks of one measured frame: the CPU's submit calls, then each queue.
#pragma once

#include "core/timeline/frame_timeline.h"
#include "ui/document/document.h"
#include "ui/widgets/timeline/interval_track.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {

class ComputeTracks {
 public:
  ComputeTracks(Snapshot snapshot, std::shared_ptr<const compute::FrameTimeline> frame);

  const Snapshot& snapshot() const { return snapshot_; }
  const compute::FrameTimeline& frame() const { return *frame_; }
  const Tracks& all() const { return tracks_; }

  // Gives the view these tracks, and their axis.
  void showIn(TimelineView& view) const;
  Selection selectionOf(const TrackItem& item, const Document& document, timeline::TimeFormat format) const;
  std::optional<EventIndex> eventOf(const TrackItem& item) const;
  const compute::Fold* foldOf(const TrackItem& item) const;
  std::optional<TrackItem> itemOf(EventIndex event) const;

 private:
  std::shared_ptr<IntervalTrack> addTrack(const QString& title, const timeline::LaneStack& lanes, const QString& noun,
                                          ColorSource color);
  void addSubmits(const QString& title, const timeline::LaneStack& lanes);
  void addQueue(const compute::QueueLanes& queue);
  void addIdleGaps(const compute::QueueLanes& queue);
  void addLabels(const compute::QueueLanes& queue);
  void addFolds(const compute::QueueLanes& queue);
  void addActivities(const compute::QueueLanes& queue);
  void addEvents(const compute::QueueLanes& queue);

  Snapshot snapshot_;
  std::shared_ptr<const compute::FrameTimeline> frame_;
  Tracks tracks_;
  std::vector<const IntervalTrack*> event_tracks_;
  std::vector<const Track*> fold_tracks_;
};

}  // namespace rollscope::ui
