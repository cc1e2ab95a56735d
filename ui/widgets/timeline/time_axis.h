// The part of a timeline that is in view, and the range that the user marked. Views that share an
// axis zoom and pan together.
#pragma once

#include <QObject>
#include <optional>

#include "core/base/time_format.h"

namespace rollscope::ui {

using timeline::Time;
using timeline::TimeRange;

class TimeAxis : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  TimeRange extent() const { return extent_; }
  TimeRange visible() const { return visible_; }
  const std::optional<TimeRange>& marked() const { return marked_; }
  const timeline::TimeFormat& format() const { return format_; }

  // A view of everything stays one; a zoomed view keeps its place.
  void setExtent(TimeRange extent, timeline::TickRate rate);
  void setUnit(timeline::TimeUnit unit);
  void setMarked(std::optional<TimeRange> range);

  // Each of these keeps the view within the extent.
  void setVisible(TimeRange range);
  void showAll() { setVisible(extent_); }
  // Shows `range` with a margin on both sides.
  void zoomTo(TimeRange range);
  // Moves and zooms only as far as it takes to see `range` well.
  void reveal(TimeRange range);
  // A factor above 1 zooms in. `anchor` stays where it is on screen.
  void zoom(double factor, Time anchor);
  // By a share of the visible length.
  void pan(double share);

 signals:
  void changed();

 private:
  TimeRange extent_;
  TimeRange visible_;
  std::optional<TimeRange> marked_;
  timeline::TimeFormat format_;
};

}  // namespace rollscope::ui
