// One step counter, or several stacked. Each pixel shows the mean over its time; a lone counter
// also shows its peak, paler.
#pragma once

#include "core/timeline/counter.h"
#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

struct CounterSeries {
  QString name;
  std::shared_ptr<const timeline::Counter> counter;
  ColorSource color;
};

class CounterTrack : public Track {
 public:
  // `full_scale` is the value at the top of the track.
  CounterTrack(QString name, std::vector<CounterSeries> series, double full_scale);

  int height() const override { return preferred_height; }
  void paint(QPainter& painter, const TrackArea& area) const override;
  void paintMargin(QPainter& painter, const TrackArea& area) const override;
  RichText tooltip(const TrackArea& area, QPoint point) const override;
  QString total(TimeRange range, const timeline::TimeFormat& format) const override;

  int preferred_height = 52;
  // A dashed line with a name, such as "limit 7".
  std::optional<double> limit;
  QString limit_label;
  // The colour of a lone counter where it stands at the limit.
  ColorSource limit_color;
  // Gives it a y axis, in per cent of the limit.
  bool shares_of_limit = false;

 private:
  int yOf(const TrackArea& area, double value) const;
  void paintLimit(QPainter& painter, const TrackArea& area, double value) const;

  std::vector<CounterSeries> series_;
  double full_scale_;
};

}  // namespace rollscope::ui
