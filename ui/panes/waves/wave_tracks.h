// Lays out a thread trace, and makes the tracks of the waves pane.
#pragma once

#include <map>

#include "core/timeline/occupancy.h"
#include "ui/document/document.h"
#include "ui/panes/waves/occupancy_track.h"
#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {

// All that the waves pane draws from. Each part takes a pass over the waves, so it is made in a Job.
struct WaveLayout {
  struct Overall {
    std::shared_ptr<const trace::WaveIndex> index;
    std::shared_ptr<const trace::Occupancy> by_unit;
    std::map<std::uint8_t, timeline::LaneStack> work_by_queue;
    timeline::LaneStack barriers;
  };

  Snapshot snapshot;
  std::shared_ptr<const Overall> overall;
  trace::Grouping grouping = trace::Grouping::kStage;
  std::shared_ptr<const trace::Occupancy> occupancy;
  std::shared_ptr<const std::vector<std::uint8_t>> groups;  // by the lanes' ids; made with `occupancy`
  std::optional<std::size_t> unit;
  std::shared_ptr<const trace::WaveIndex::SimdLanes> lanes;

  // Makes the parts that are null, for a trace with waves.
  WaveLayout completed() const;
};

// The tracks of the waves pane: occupancy, events, one unit's single waves, and every unit's occupancy.
class WaveTracks {
 public:
  explicit WaveTracks(WaveLayout layout);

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

  WaveLayout layout_;
  Tracks tracks_;
  std::shared_ptr<Track> minimap_;
  std::vector<OccupancyTrack::Series> series_;
  std::vector<const IntervalTrack*> event_tracks_;
  std::vector<const Track*> simd_tracks_;
};

}  // namespace rollscope::ui
