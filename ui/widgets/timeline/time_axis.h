// The part of a timeline that is in view, and the range that the user marked. Views that share an
// axis zoom and pan together.
#pragma once

#include <QObject>
#include <memory>
#include <optional>
#include <utility>

#include "core/timeline/time_map.h"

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
  const std::shared_ptr<const timeline::TimeMap>& map() const { return map_; }

  // A view of everything stays one; a zoomed view keeps its place.
  void setExtent(TimeRange extent, timeline::TickRate rate,
                 std::shared_ptr<const timeline::TimeMap> map = std::make_shared<timeline::TimeMap>());
  void setUnit(timeline::TimeUnit unit);
  void setMarked(std::optional<TimeRange> range);

  // Each of these keeps the view within the extent.
  void setVisible(TimeRange range);
  void showAll() { setVisible(extent_); }
  // Shows `range` with a margin on both sides.
  void zoomTo(TimeRange range);
  // Moves and zooms only as far as it takes to see `range` well, and all of what is `around` it. Without that, it
  // never zooms in.
  void reveal(TimeRange range, std::optional<TimeRange> around = {});
  // All of a frame, or everything if there is no such frame.
  void showFrame(std::uint32_t frame);
  // The same from a view of one whole frame or of everything. Any other keeps its zoom, and its place in the frame.
  void goToFrame(std::uint32_t frame);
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
  std::shared_ptr<const timeline::TimeMap> map_ = std::make_shared<timeline::TimeMap>();
  std::optional<std::pair<TimeRange, Time>> carried_;  // the view that goToFrame() gave, and the offset that it wanted
};

}  // namespace rollscope::ui
