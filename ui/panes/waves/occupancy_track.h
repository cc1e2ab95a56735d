// Some groups of an Occupancy, stacked, in as much detail as the view needs.
#pragma once

#include "core/timeline/occupancy.h"
#include "ui/widgets/timeline/counter_track.h"

namespace rollscope::ui {

class OccupancyTrack : public Track {
 public:
  struct Series {
    std::size_t group = 0;
    QString name;
    ColorSource color;
  };

  OccupancyTrack(QString name, std::shared_ptr<const trace::Occupancy> occupancy, std::vector<Series> series,
                 double full_scale);

  int height() const override { return preferred_height; }
  void paint(QPainter& painter, const TrackArea& area) const override;
  void paintMargin(QPainter& painter, const TrackArea& area) const override;
  std::optional<TrackItem> itemAt(const TrackArea& area, QPoint point) const override;
  RichText tooltip(const TrackArea& area, QPoint point) const override;
  QString total(TimeRange range, const timeline::TimeFormat& format) const override;

  int preferred_height = 18;
  std::optional<double> limit;  // 100% on its y axis
  QString limit_label;
  std::optional<ItemId> click_id;  // makes the whole track one item

 private:
  CounterTrack asCounters(const std::shared_ptr<const trace::Occupancy::Counters>& counters) const;

  std::shared_ptr<const trace::Occupancy> occupancy_;
  std::vector<Series> series_;
  double full_scale_;
};

}  // namespace rollscope::ui
