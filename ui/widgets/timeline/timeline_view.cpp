#include "ui/widgets/timeline/timeline_view.h"

#include <QScrollBar>

#include "ui/widgets/timeline/interval_track.h"
#include "ui/widgets/timeline/minimap.h"

namespace rollscope::ui {
namespace {

// Kept free whether or not the bar shows, so that views on one axis line up.
constexpr int kScrollBarWidth = 10;
constexpr int kMinimapHeight = 28;
constexpr int kMinimapMargin = 4;

bool isOrBacks(const Track* shown, const Track* wanted) {
  const auto* intervals = dynamic_cast<const IntervalTrack*>(shown);
  return shown == wanted ||
         (intervals != nullptr && intervals->backdrop && isOrBacks(intervals->backdrop.get(), wanted));
}

}  // namespace

TimelineView::TimelineView(std::shared_ptr<TimeAxis> axis)
    : axis_(std::move(axis)), scroll_(new QScrollBar(Qt::Vertical, this)), minimap_(new Minimap(axis_, this)) {
  setAccessibleName("Timeline");
  setAccessibleDescription("W and S zoom, A and D pan, the arrow keys select, and the menu key hides and moves lanes.");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMinimumSize(320, 80);
  minimap_->hide();
  scroll_->setAccessibleName("Scroll the tracks");
  scroll_->setSingleStep(24);
  connect(scroll_, &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
  connect(axis_.get(), &TimeAxis::changed, this, qOverload<>(&QWidget::update));
}

void TimelineView::setTracks(Tracks tracks) {
  highlights_.clear();
  links_.clear();
  tracks_ = std::move(tracks);
  choices_.applyTo(tracks_);
  drag_ = drag_ && drag_->lane != nullptr ? std::nullopt : drag_;
  minimap_->invalidate();
  layOut();
  updateGeometry();
  emit tracksReplaced();
}

void TimelineView::setMinimapTracks(Tracks tracks) {
  minimap_->setHidden(tracks.empty());
  minimap_->setTracks(std::move(tracks));
  layOut();
}

void TimelineView::setCornerText(const QString& text) {
  corner_text_ = text;
  update();
}

void TimelineView::setHighlights(std::vector<TrackItem> items) {
  highlights_ = std::move(items);
  update();
}

void TimelineView::setLinks(std::vector<TrackLink> links) {
  links_ = std::move(links);
  update();
}

void TimelineView::setLitTime(std::shared_ptr<const timeline::Lane> lit) {
  lit_time_ = std::move(lit);
  minimap_->invalidate();
  update();
}

void TimelineView::setFlags(std::vector<Time> times) {
  flags_ = std::move(times);
  update();
}

void TimelineView::reveal(const TrackItem& item, std::optional<TimeRange> around) {
  axis_->reveal(item.range, around);
  if (const auto bounds = boundsOf(item)) {
    const int above = qRound(bounds->top()) - 4 - plotRect().top();
    const int below = qRound(bounds->bottom()) + 4 - plotRect().bottom();
    int wanted = scroll_->value() + (above < 0 ? above : std::max(below, 0));
    // The track at the top shows whole or not at all.
    const int item_top = scroll_->value() + above + 4;
    for (const PlacedTrack& place : placed_) {
      if (wanted != scroll_->value() && place.top < wanted && wanted < place.bottom() && place.bottom() <= item_top) {
        wanted = place.bottom();
      }
    }
    scroll_->setValue(wanted);
  }
}

void TimelineView::zoomToSelection() {
  if (const auto& marked = axis_->marked()) {
    axis_->zoomTo(*marked);
  } else if (highlights_.empty()) {
    axis_->showAll();
  } else {
    TimeRange all = highlights_.front().range;
    for (const TrackItem& item : highlights_) {
      all = timeline::joined(all, item.range);
    }
    axis_->zoomTo(all);
  }
}

QSize TimelineView::sizeHint() const {
  const std::vector<PlacedTrack> tight = placeTracks(tracks_, 0);
  return {800, rulerHeight() + (tight.empty() ? 0 : tight.back().bottom()) + footerHeight()};
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) { layOut(); }

void TimelineView::layOut() {
  const QRect plot = plotRect();
  placed_ = placeTracks(tracks_, plot.height());
  // Scrolling ends with a whole track at the top, unless the last one alone overfills the view.
  const int excess = std::max(0, (placed_.empty() ? 0 : placed_.back().bottom()) - plot.height());
  const auto last_top = std::partition_point(placed_.begin(), placed_.end(),
                                             [excess](const PlacedTrack& place) { return place.top < excess; });
  scroll_->setRange(0, last_top != placed_.end() ? last_top->top : excess);
  scroll_->setPageStep(plot.height());
  scroll_->setGeometry(plot.right() + 1, plot.top(), kScrollBarWidth, plot.height());
  scroll_->setVisible(scroll_->maximum() > 0);
  minimap_->setGeometry(plot.left(), height() - kMinimapHeight - kMinimapMargin, plot.width(), kMinimapHeight);
  update();
}

int TimelineView::titleWidth() const { return fontMetrics().horizontalAdvance('0') * 18 + 12; }

int TimelineView::rulerHeight() const { return fontMetrics().height() + 12; }

int TimelineView::footerHeight() const { return minimap_->isHidden() ? 0 : kMinimapHeight + 2 * kMinimapMargin + 1; }

QRect TimelineView::plotRect() const {
  return rect().adjusted(titleWidth(), rulerHeight(), -kScrollBarWidth, -footerHeight());
}

timeline::Scale TimelineView::scale() const { return {axis_->visible(), plotRect().width()}; }

int TimelineView::topOf(const PlacedTrack& place) const { return rulerHeight() + place.top - scroll_->value(); }

TrackArea TimelineView::areaOf(const PlacedTrack& place) const {
  const int hidden = scroll_->value() - place.top;
  return {scale(), place.height, axis_->format(), hidden, hidden + plotRect().height()};
}

const PlacedTrack* TimelineView::placeAt(int y) const {
  const QRect plot = plotRect();
  const int inner = y - plot.top() + scroll_->value();
  const auto found = std::partition_point(placed_.begin(), placed_.end(),
                                          [inner](const PlacedTrack& place) { return place.bottom() <= inner; });
  return y < plot.top() || y > plot.bottom() || found == placed_.end() ? nullptr : &*found;
}

const PlacedTrack* TimelineView::placeOf(const Track* track) const {
  const auto found = std::find_if(placed_.begin(), placed_.end(),
                                  [track](const PlacedTrack& place) { return isOrBacks(place.track, track); });
  return found == placed_.end() ? nullptr : &*found;
}

std::optional<TrackItem> TimelineView::itemAt(QPoint point) const {
  const PlacedTrack* place = placeAt(point.y());
  if (place == nullptr || !plotRect().contains(point)) {
    return std::nullopt;
  }
  return place->track->itemAt(areaOf(*place), point - QPoint(titleWidth(), topOf(*place)));
}

std::optional<QRectF> TimelineView::boundsOf(const TrackItem& item) const {
  const PlacedTrack* place = placeOf(item.track);
  if (place == nullptr) {
    return std::nullopt;
  }
  const auto [top, bottom] = item.track->rowSpan(item.row, place->height);
  const double left = scale().clampedX(item.range.begin);
  return QRectF(titleWidth() + left, topOf(*place) + top, scale().clampedX(item.range.end) - left, bottom - top);
}

std::optional<QPointF> TimelineView::position(const TrackPoint& point) const {
  const auto bounds = boundsOf({point.track, point.row, {point.time, point.time}});
  return bounds ? std::optional(bounds->center()) : std::nullopt;
}

}  // namespace rollscope::ui
