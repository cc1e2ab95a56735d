#include <QPainter>
#include <algorithm>

#include "ui/theme/theme.h"
#include "ui/widgets/timeline/painting.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

constexpr int kTitleInset = 12;

void paintFoldMark(QPainter& painter, QPointF center, bool folded) {
  const QPolygonF open({QPointF(-3.5, -2), QPointF(3.5, -2), QPointF(0, 2.5)});
  const QPolygonF closed({QPointF(-2, -3.5), QPointF(-2, 3.5), QPointF(2.5, 0)});
  painter.setBrush(theme().muted);
  painter.drawPolygon((folded ? closed : open).translated(center));
}

void paintElided(QPainter& painter, const QRect& box, const QString& text, const QColor& color) {
  painter.setPen(color);
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, elide(painter.fontMetrics(), text, box.width()));
}

Time realLength(const TimeAxis& axis, TimeRange range) {
  return axis.map()->realAt(range.end) - axis.map()->realAt(range.begin);
}

}  // namespace

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  QFont small = font();
  small.setPointSizeF(fontInfo().pointSizeF() * 0.92);
  painter.setFont(small);
  const QRect plot = plotRect();
  painter.fillRect(QRect(0, 0, plot.left(), height()), theme().raised);
  painter.fillRect(QRect(plot.left(), 0, width() - plot.left(), height()), theme().surface);

  const timeline::TimeFormat& format = axis_->format();
  const QString widest = toQString(
      format.position(std::max(axis_->map()->sinceFrameStart(axis_->visible().end - 1), axis_->visible().length()),
                      scale().ticksPerPixel() * 50));
  const auto ticks = axis_->map()->ruler(scale(), format, painter.fontMetrics().horizontalAdvance(widest) + 36);
  for (const timeline::RulerTick& tick : ticks) {
    painter.fillRect(plot.left() + qRound(scale().x(tick.time)), plot.top(), 1, plot.height(), theme().grid);
  }

  painter.setClipRect(0, plot.top(), width(), plot.height());
  for (const PlacedTrack& place : placed_) {
    if (topOf(place) <= plot.bottom() && topOf(place) + place.height > plot.top()) {
      paintTrack(painter, place);
      paintTitle(painter, place);
    }
  }
  if (const PlacedTrack* target =
          drag_ && drag_->moved && drag_->lane != nullptr && hover_ ? placeAt(hover_->y()) : nullptr) {
    painter.fillRect(0, topOf(*target), width(), target->height, withAlpha(theme().accent, 0.2));
  }
  QRegion lanes(plot);
  for (const PlacedTrack& place : placed_) {
    lanes -= place.track->isHeading() ? QRect(0, topOf(place), width(), place.height) : QRect();
  }
  painter.setClipRegion(lanes);
  paintVeil(painter);
  paintFolds(painter);
  painter.setClipRect(plot);
  paintHighlights(painter);
  paintLinks(painter);
  painter.setClipping(false);

  paintRuler(painter, ticks);
  paintFlags(painter);
  paintFooter(painter);
  if (const auto& marked = axis_->marked()) {
    paintMarkedRange(painter, *marked);
  }
}

void TimelineView::paintTrack(QPainter& painter, const PlacedTrack& place) const {
  const QRect band(0, topOf(place), width(), place.height);
  if (place.track->isHeading()) {
    painter.fillRect(band, theme().window);
    return;
  }
  painter.fillRect(band.left(), band.bottom(), band.width(), 1, theme().grid);
  painter.fillRect(titleWidth() - 1, band.top(), 1, band.height(), theme().border);
  const TrackArea area = areaOf(place);
  painter.save();
  painter.translate(titleWidth(), band.top());
  place.track->paintMargin(painter, area);
  painter.setClipRect((band & plotRect()).translated(-titleWidth(), -band.top()));
  place.track->paint(painter, area);
  painter.restore();
}

void TimelineView::paintTitle(QPainter& painter, const PlacedTrack& place) const {
  const Track& track = *place.track;
  const int line = painter.fontMetrics().height();
  const bool two_lines = !track.subtitle.isEmpty() && !track.isHeading() && place.height >= 2 * line + 2;
  const int text_height = two_lines ? 2 * line : line;
  // The title of a tall track stays in sight while it scrolls.
  const int resting = topOf(place) + (std::min(place.height, 64) - text_height) / 2;
  const int top = place.height <= 64
                      ? resting
                      : std::min(std::max(resting, rulerHeight() + 4), topOf(place) + place.height - text_height - 2);
  QRect box(kTitleInset, top, titleWidth() - kTitleInset - 6, line);

  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const QPointF mark(box.left() + 4.5, box.top() + line / 2.0);
  if (track.isHeading()) {
    paintFoldMark(painter, mark, static_cast<const HeadingTrack&>(track).folded);
    box.setRight(width() - kTitleInset);
    QFont bold = painter.font();
    bold.setBold(true);
    painter.setFont(bold);
  } else if (track.swatch) {
    painter.setBrush(track.swatch());
    painter.drawRoundedRect(QRectF(mark - QPointF(4.5, 4.5), QSizeF(9, 9)), 2, 2);
  }
  box.setLeft(box.left() + (track.isHeading() || track.swatch ? 15 : 0));
  paintElided(painter, box, track.title, theme().text);
  const int title_width = painter.fontMetrics().horizontalAdvance(track.title);
  painter.restore();
  if (two_lines) {
    paintElided(painter, box.translated(0, line), track.subtitle, theme().muted);
  } else if (track.isHeading()) {
    paintElided(painter, box.adjusted(title_width + 10, 0, 0, 0), track.subtitle, theme().muted);
  }
}

void TimelineView::paintRuler(QPainter& painter, const std::vector<timeline::RulerTick>& ticks) const {
  const QRect band(titleWidth(), 0, plotRect().width(), rulerHeight() - 1);
  painter.fillRect(0, 0, width(), band.height(), theme().raised);
  painter.fillRect(0, band.height(), width(), 1,
                   hasFocus() ? mix(theme().border, theme().accent, 0.6) : theme().border);
  const auto hidden = std::count_if(tracks_.begin(), tracks_.end(), [](const auto& track) { return track->hidden; });
  paintElided(painter, QRect(kTitleInset, 0, band.left() - kTitleInset - 2, band.height()), corner_text_,
              theme().muted);
  if (const int below = placed_.empty() ? band.height() : topOf(placed_.back()) + placed_.back().height;
      hidden > 0 && below + band.height() <= plotRect().bottom()) {
    paintElided(painter, QRect(kTitleInset, below, band.left() - kTitleInset, band.height()),
                countText(hidden, "lane") + " hidden", theme().muted);
  }
  for (const timeline::RulerTick& tick : ticks) {
    const int x = band.left() + qRound(scale().x(tick.time));
    const QString label = toQString(tick.label);
    painter.fillRect(x, 6, 1, band.height() - 6, theme().border);
    if (x + 5 + painter.fontMetrics().horizontalAdvance(label) <= width()) {
      painter.drawText(QRect(x + 5, 0, width(), band.height()), Qt::AlignVCenter, label);
    }
  }
  if (hover_ && !drag_ && hover_->x() >= band.left() && hover_->x() <= band.right()) {
    painter.fillRect(hover_->x(), band.height(), 1, plotRect().height(), withAlpha(theme().text, 0.25));
    const QString time = toQString(axis_->format().position(
        axis_->map()->sinceFrameStart(scale().time(hover_->x() - band.left())), scale().ticksPerPixel()));
    paintChip(painter, QPointF(hover_->x() - chipWidth(painter, time) / 2, band.center().y() + 1), band, time,
              theme().muted);
  }
}

void TimelineView::paintFooter(QPainter& painter) const {
  if (footerHeight() == 0) {
    return;
  }
  const QRect band(0, height() - footerHeight(), width(), footerHeight());
  painter.fillRect(band, theme().raised);
  painter.fillRect(0, band.top(), width(), 1, theme().border);
  paintElided(painter, QRect(kTitleInset, band.top(), titleWidth() - kTitleInset - 2, band.height()),
              toQString(axis_->format().duration(realLength(*axis_, axis_->visible()))) + " in view", theme().muted);
}

void TimelineView::paintMarkedRange(QPainter& painter, TimeRange range) const {
  if (range.overlap(axis_->visible()) == 0) {
    return;
  }
  const QRect plot = plotRect();
  const int left = plot.left() + qRound(scale().clampedX(range.begin));
  const int right = plot.left() + qRound(scale().clampedX(range.end));
  painter.setClipRect(plot.left(), 0, plot.width(), plot.bottom() + 1);
  painter.fillRect(left, 0, right - left, height(), withAlpha(theme().accent, 0.14));
  painter.fillRect(left, 0, 1, height(), theme().accent);
  painter.fillRect(right, 0, 1, height(), theme().accent);

  const bool folded = !axis_->map()->foldsIn(range).empty();
  const QString length = toQString(axis_->format().duration(realLength(*axis_, range))) +
                         (folded ? "; totals leave out folded gaps" : "") + (drag_ ? QString() : marked_hint_);
  paintChip(painter, QPointF((left + right - chipWidth(painter, length)) / 2, rulerHeight() / 2.0), plot, length,
            theme().accent);
  painter.setClipRect(plot);
  for (const PlacedTrack& place : placed_) {
    const int y = topOf(place) + std::min(place.height, 64) / 2;
    const bool in_sight = y > plot.top() && y < plot.bottom();
    if (const QString total = in_sight ? place.track->total(range, axis_->format()) : QString(); !total.isEmpty()) {
      paintChip(painter, QPointF(right + 6, y), plot, total, theme().selection);
    }
  }
}

void TimelineView::paintVeil(QPainter& painter) const {
  if (!lit_time_) {
    return;
  }
  const QRect plot = plotRect();
  int from = 0;
  const auto dim_until = [&](int to) {
    if (to > from) {
      painter.fillRect(plot.left() + from, plot.top(), to - from, plot.height(), withAlpha(theme().window, 0.6));
    }
  };
  for (const timeline::Mark& mark : lit_time_->marks(scale())) {
    dim_until(static_cast<int>(scale().clampedX(mark.range.begin)));
    from = static_cast<int>(scale().clampedX(mark.range.end)) + 1;
  }
  dim_until(plot.width());
}

void TimelineView::paintFolds(QPainter& painter) const {
  const QRect plot = plotRect();
  const auto folds = axis_->map()->foldsIn(axis_->visible());
  // Where they are too many to tell apart, some stand for all.
  for (std::size_t index = 0; index < folds.size(); index += 1 + folds.size() * 4 / std::max(plot.width(), 4)) {
    const double left = std::max(scale().x(folds[index].range.begin), 0.0);
    const double right = std::min<double>(scale().x(folds[index].range.end), plot.width());
    const QRectF band(plot.left() + left, plot.top(), right - left, plot.height());
    painter.fillRect(band, theme().border);
    const QString text = toQString(axis_->format().duration(folds[index].real_length)) + " idle, folded";
    if (band.width() >= painter.fontMetrics().height() && band.height() > chipWidth(painter, text)) {
      painter.save();
      painter.translate(band.bottomLeft());
      painter.rotate(-90);
      painter.setPen(theme().text);
      painter.drawText(QRectF(0, 0, band.height() - 8, band.width()), Qt::AlignRight | Qt::AlignVCenter, text);
      painter.restore();
    }
  }
}

void TimelineView::paintFlags(QPainter& painter) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().accent);
  for (const Time time : flags_) {
    if (axis_->visible().contains(time)) {
      const double x = titleWidth() + scale().x(time);
      const double y = rulerHeight();
      painter.drawPolygon(QPolygonF({{x - 5, y - 8}, {x + 5, y - 8}, {x, y}}));
      painter.fillRect(QRectF(x - 0.5, y, 1, plotRect().height()), withAlpha(theme().accent, 0.5));
    }
  }
  painter.restore();
}

void TimelineView::paintHighlights(QPainter& painter) const {
  const auto outline = [&](const TrackItem& item, const QPen& pen) {
    if (const auto bounds = boundsOf(item)) {
      painter.setPen(pen);
      const double widen = std::max(0.0, 2 - bounds->width() / 2);
      painter.drawRoundedRect(bounds->adjusted(-widen, 0, widen, 0), 1.5, 1.5);
    }
  };
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  if (const auto hovered = hover_ && !drag_ ? itemAt(*hover_) : std::nullopt) {
    outline(*hovered, QPen(withAlpha(theme().text, 0.55), 1.5));
  }
  for (const TrackItem& item : highlights_) {
    outline(item, QPen(theme().text, 2));
  }
  painter.restore();
}

void TimelineView::paintLinks(QPainter& painter) const {
  for (const TrackLink& link : links_) {
    const auto from = position(link.from);
    auto to = position(link.to);
    const auto [earliest, latest] = std::minmax(link.from.time, link.to.time);
    if (!from || !to || latest < axis_->visible().begin || earliest > axis_->visible().end) {
      continue;
    }
    // It arrives along the near edge of a tall row, clear of the labels in the middle.
    const double reach = boundsOf({link.to.track, link.to.row}).value_or(QRectF()).height() / 2 - 3;
    to->ry() += reach > 8 && from->y() != to->y() ? std::copysign(reach, from->y() - to->y()) : 0;
    paintArrow(painter, *from, *to, theme().text);
  }
}

}  // namespace rollscope::ui
