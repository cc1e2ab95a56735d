// The tracks of the context timeline. For a what-if, pass a snapshot with that scenario's schedule.
#pragma once

#include "core/timeline/event_classes.h"
#include "core/timeline/rainbow.h"
#include "ui/document/document.h"
#include "ui/widgets/timeline/interval_track.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {

QColor classColor(ColorBy by, std::uint8_t event_class);

class RainbowTracks {
 public:
  // `rainbow` must have been built from the snapshot's capture and schedule.
  RainbowTracks(Snapshot snapshot, std::shared_ptr<const Rainbow> rainbow,
                const std::shared_ptr<const EventClasses>& classes = std::make_shared<EventClasses>());

  const Snapshot& snapshot() const { return snapshot_; }
  const std::shared_ptr<const Rainbow>& rainbow() const { return rainbow_; }
  timeline::TickRate rate() const;

  const Tracks& all() const { return all_; }
  // Only the stalls, the contexts and the idle time.
  Tracks compact() const;
  Tracks minimap() const { return {busy_, stalls_}; }
  const IntervalTrack& stalls() const { return *stalls_; }

  // What the details say first of a bar that is no event.
  RichText headOf(const TrackItem& item) const;
  // Of what is in the scope.
  struct Totals {
    std::size_t events = 0;
    timeline::LaneTotal stalls;
    Time starved = 0;
  };
  Totals totalsIn(TimeRange range) const;
  // Under the title of their lane, in place of the count of all.
  void countStallsInScope();

  // Nothing for a frame, a label or a command buffer.
  std::optional<EventIndex> eventOf(const TrackItem& item) const;
  std::optional<TrackItem> itemOf(EventIndex event) const;
  const Stall* stallOf(EventIndex event) const;
  // Outlines an event in `view`, with its stall and an arrow from that to its blocker. Gives the time they span.
  std::optional<TimeRange> highlight(TimelineView& view, EventIndex event) const;

 private:
  std::shared_ptr<IntervalTrack> add(const QString& title, const timeline::LaneStack& lanes, const char* help);
  void addStructure();
  void addPasses();
  void addPressure();
  void addBank(std::uint8_t bank, const std::shared_ptr<const EventClasses>& classes);
  void addWaits();
  std::vector<std::shared_ptr<IntervalTrack>> eventTracks() const;

  Snapshot snapshot_;
  std::shared_ptr<const Rainbow> rainbow_;
  Tracks all_;
  std::shared_ptr<Track> busy_;
  std::shared_ptr<IntervalTrack> stalls_;
  std::shared_ptr<IntervalTrack> idle_;
  std::shared_ptr<IntervalTrack> barriers_;
  std::array<std::shared_ptr<IntervalTrack>, kContextBanks> banks_;
};

}  // namespace rollscope::ui
