// Rows of bars. Bars too small to tell apart become a band whose strength shows how full it is.
// The callbacks run only for what is on screen; each may be left empty.
#pragma once

#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

class IntervalTrack : public Track {
 public:
  // To share lanes that live in a larger object: `{owner, &owner->lanes}`.
  IntervalTrack(QString name, std::shared_ptr<const timeline::LaneStack> lanes);

  int height() const override;
  void paint(QPainter& painter, const TrackArea& area) const override;
  std::optional<TrackItem> itemAt(const TrackArea& area, QPoint point) const override;
  RichText tooltip(const TrackArea& area, QPoint point) const override;
  std::optional<TrackItem> itemBeside(int row, Time time, bool forward) const override;
  int rowCount() const override;
  std::pair<int, int> rowSpan(int row, int track_height) const override;
  QString total(TimeRange range, const timeline::TimeFormat& format) const override;

  const timeline::LaneStack& lanes() const { return *lanes_; }
  TrackItem item(int row, std::size_t index) const;
  // The item with this id that starts at `begin`, on any row.
  std::optional<TrackItem> find(ItemId id, Time begin) const;

  std::function<QColor(ItemId)> color;   // else the swatch, else grey
  std::function<QString(ItemId)> label;  // shown in the bar where it fits
  std::function<RichText(const TrackItem&, const timeline::TimeFormat&)> describe;
  QString noun;  // for totals: "draw" gives "12 draws"
  int row_height = 20;
  // For stalls: hatched, and at full strength and two pixels wide however short.
  bool hatched = false;
  // Painted underneath, and pointed at where this track has nothing.
  std::shared_ptr<Track> backdrop;

 private:
  QColor colorOf(ItemId id) const;
  void paintRow(QPainter& painter, const TrackArea& area, int row) const;

  std::shared_ptr<const timeline::LaneStack> lanes_;
};

}  // namespace rollscope::ui
