// The widget that shows every timeline, from tracks on a time axis.
#pragma once

#include <QMenu>
#include <QWidget>

#include "ui/widgets/timeline/time_axis.h"
#include "ui/widgets/timeline/track.h"
#include "ui/widgets/timeline/track_layout.h"

class QScrollBar;

namespace rollscope::ui {

class Minimap;

struct TrackPoint {
  const Track* track = nullptr;
  int row = 0;
  Time time = 0;
};

// An arrow across the tracks.
struct TrackLink {
  TrackPoint from;
  TrackPoint to;
};

// The one timeline widget: a ruler, a stack of tracks with their titles, and a minimap.
//
//   auto* view = new TimelineView;
//   view->axis().setExtent(lanes->extent(), TickRate::nanoseconds());
//   view->setTracks({std::make_shared<IntervalTrack>("Queue 0", lanes)});
//
// Painting is in timeline_view_paint.cpp, the mouse and keys in timeline_view_input.cpp, and hiding and moving
// tracks in timeline_view_lanes.cpp.
class TimelineView : public QWidget {
  Q_OBJECT

 public:
  // Pass another view's sharedAxis() to put both on one axis.
  explicit TimelineView(std::shared_ptr<TimeAxis> axis = std::make_shared<TimeAxis>());

  TimeAxis& axis() const { return *axis_; }
  const std::shared_ptr<TimeAxis>& sharedAxis() const { return axis_; }

  // Drops the highlights and links, which point into the old tracks.
  void setTracks(Tracks tracks);
  const Tracks& tracks() const { return tracks_; }

  // One or two tracks to show in small. With none there is no minimap.
  void setMinimapTracks(Tracks tracks);

  // Shown in the corner beside the ruler: the basis of the times, such as "modelled".
  void setCornerText(const QString& text);

  // Outlined. A click highlights its item before itemSelected() is sent; the arrow keys go on from the first.
  void setHighlights(std::vector<TrackItem> items);
  const std::vector<TrackItem>& highlights() const { return highlights_; }
  void setLinks(std::vector<TrackLink> links);
  const std::vector<TrackLink>& links() const { return links_; }
  // All time outside these is dimmed. Null for none.
  void setLitTime(std::shared_ptr<const timeline::Lane> lit);
  // Flags on the ruler.
  void setFlags(std::vector<Time> times);
  const std::vector<Time>& flags() const { return flags_; }
  // Follows the length of a marked range.
  void setMarkedHint(const QString& hint) { marked_hint_ = hint; }
  // Scrolls, pans and zooms until the item can be seen, as TimeAxis::reveal() does.
  void reveal(const TrackItem& item, std::optional<TimeRange> around = {});
  // Around the cursor, else the highlight, else the middle. A factor above 1 zooms in.
  void zoom(double factor) { axis_->zoom(factor, zoomAnchor()); }
  // To the marked range, else to the highlights, else to everything.
  void zoomToSelection();

  // Where a point of a track is in this widget; nothing if the track is folded away.
  std::optional<QPointF> position(const TrackPoint& point) const;
  // The height at which nothing needs scrolling.
  QSize sizeHint() const override;

 signals:
  void itemSelected(const rollscope::ui::TrackItem& item);
  void selectionCleared();
  void tracksReplaced();
  // For more actions. What the menu is about is the first highlight, or the marked range.
  void menuOpening(QMenu& menu);
  // Enter was pressed.
  void activated();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Drag {
    QPoint origin;
    TimeRange visible;
    int scroll = 0;
    bool marks_range = false;
    const Track* lane = nullptr;  // one that is dragged by its title
    bool moved = false;
  };

  void layOut();
  int titleWidth() const;
  int rulerHeight() const;
  int footerHeight() const;
  QRect plotRect() const;
  timeline::Scale scale() const;
  // The widget's y of the top of a track.
  int topOf(const PlacedTrack& place) const;
  TrackArea areaOf(const PlacedTrack& place) const;
  const PlacedTrack* placeAt(int y) const;
  const PlacedTrack* placeOf(const Track* track) const;
  std::optional<TrackItem> itemAt(QPoint point) const;
  std::optional<QRectF> boundsOf(const TrackItem& item) const;

  void paintTrack(QPainter& painter, const PlacedTrack& place) const;
  void paintTitle(QPainter& painter, const PlacedTrack& place) const;
  void paintRuler(QPainter& painter, const std::vector<timeline::RulerTick>& ticks) const;
  void paintFooter(QPainter& painter) const;
  void paintMarkedRange(QPainter& painter, TimeRange range) const;
  void paintVeil(QPainter& painter) const;
  void paintFolds(QPainter& painter) const;
  void paintFlags(QPainter& painter) const;
  void paintHighlights(QPainter& painter) const;
  void paintLinks(QPainter& painter) const;

  const Track* highlightedLane() const;
  // To the place of `target`, unless a heading lies between them.
  void moveLane(const Track* lane, const Track* target);
  void stepLane(const Track* lane, bool down);
  void addLaneActions(QMenu& menu, const Track* lane);
  void keepLaneChoices();

  void click(QPoint point);
  void select(const std::optional<TrackItem>& item);
  void selectBeside(bool forward);
  void selectAboveOrBelow(bool below);
  void showTooltip(QPoint point);
  Time zoomAnchor() const;

  std::shared_ptr<TimeAxis> axis_;
  Tracks tracks_;
  std::vector<PlacedTrack> placed_;
  std::vector<TrackItem> highlights_;
  std::vector<TrackLink> links_;
  QScrollBar* scroll_;
  Minimap* minimap_;
  QString corner_text_;
  QString marked_hint_;
  TrackChoices choices_;
  std::shared_ptr<const timeline::Lane> lit_time_;
  std::vector<Time> flags_;

  std::optional<QPoint> hover_;
  std::optional<Drag> drag_;
};

}  // namespace rollscope::ui
