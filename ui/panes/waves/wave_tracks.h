// The tracks of the waves pane: occupancy, events, one unit's single waves, and every unit's occupancy.
#pragma once

#include "core/timeline/wave_layout.h"
#include "ui/document/document.h"
#include "ui/panes/waves/occupancy_track.h"
#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {

class WaveTracks {
 public:
  WaveTracks(Snapshot snapshot, trace::WaveLayout layout);

  const Tracks& all() const { return tracks_; }
  const std::shared_ptr<Track>& minimap() const { return minimap_; }
  const Track* firstSimd() const { return simd_tracks_.front(); }
  const std::vector<OccupancyTrack::Series>& series() const { return series_; }

  std::optional<TrackItem> itemOf(EventIndex event) const;
  std::optional<EventIndex> eventOf(const TrackItem& item) const;
  std::optional<trace::WaveRef> waveOf(const TrackItem& item) const;

 private:
  void addOccupancy();
  void addEvents();
  IntervalTrack& addEventTrack(const QString& name, const timeline::LaneStack& lanes);
  void addSingleWaves();
  void addUnits();

  Snapshot snapshot_;
  trace::WaveLayout layout_;
  Tracks tracks_;
  std::shared_ptr<Track> minimap_;
  std::vector<OccupancyTrack::Series> series_;
  std::vector<const IntervalTrack*> event_tracks_;
  std::vector<const Track*> simd_tracks_;
};

}  // namespace rollscope::ui
