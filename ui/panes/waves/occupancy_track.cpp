#include "ui/panes/waves/occupancy_track.h"

namespace rollscope::ui {

OccupancyTrack::OccupancyTrack(QString name, std::shared_ptr<const trace::Occupancy> occupancy,
                               std::vector<Series> series, double full_scale)
    : Track(std::move(name)), occupancy_(std::move(occupancy)), series_(std::move(series)), full_scale_(full_scale) {}

CounterTrack OccupancyTrack::asCounters(const std::shared_ptr<const trace::Occupancy::Counters>& counters) const {
  std::vector<CounterSeries> series;
  series.reserve(series_.size());
  for (const Series& each : series_) {
    series.push_back({each.name, {counters, &(*counters)[each.group]}, each.color});
  }
  CounterTrack track(title, std::move(series), full_scale_);
  track.limit = limit;
  track.limit_label = limit_label;
  track.shares_of_limit = true;
  return track;
}

void OccupancyTrack::paint(QPainter& painter, const TrackArea& area) const {
  asCounters(occupancy_->within(area.scale)).paint(painter, area);
}

void OccupancyTrack::paintMargin(QPainter& painter, const TrackArea& area) const {
  if (limit) {
    asCounters(occupancy_->overall()).paintMargin(painter, area);
  }
}

std::optional<TrackItem> OccupancyTrack::itemAt(const TrackArea& /*area*/, QPoint /*point*/) const {
  return click_id
             ? std::optional(TrackItem{this, 0, (*occupancy_->overall())[series_.front().group].extent(), *click_id})
             : std::nullopt;
}

RichText OccupancyTrack::tooltip(const TrackArea& area, QPoint point) const {
  RichText text = asCounters(occupancy_->within(area.scale)).tooltip(area, point);
  return click_id ? text.note("Click to see its single waves") : text;
}

QString OccupancyTrack::total(TimeRange range, const timeline::TimeFormat& format) const {
  return click_id ? QString() : asCounters(occupancy_->overall()).total(range, format);
}

}  // namespace rollscope::ui
