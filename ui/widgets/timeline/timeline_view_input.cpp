#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QToolTip>

#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

constexpr double kZoomStep = 1.35;
constexpr double kPanStep = 0.1;
constexpr double kWheelNotch = 120;

}  // namespace

bool TimelineView::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    showTooltip(static_cast<QHelpEvent*>(event)->pos());
    return true;
  }
  return QWidget::event(event);
}

void TimelineView::showTooltip(QPoint point) {
  QString html;
  if (const PlacedTrack* place = placeAt(point.y())) {
    const Track& track = *place->track;
    if (point.x() < titleWidth() || track.isHeading()) {
      RichText text;
      text.title(track.title);
      if (!track.help.isEmpty()) {
        text.paragraph(track.help);
      }
      html = (track.isHeading() ? text : text.note("Drag to move this lane; right-click to hide it.")).html();
    } else {
      html = track.tooltip(areaOf(*place), point - QPoint(titleWidth(), topOf(*place))).html();
    }
  } else if (point.y() < rulerHeight() && point.x() >= titleWidth()) {
    html = "Time since the frame's start. Drag along the ruler to measure a range.";
  }
  QToolTip::showText(mapToGlobal(point + QPoint(8, 4)), html, this);
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
    event->ignore();
    return;
  }
  const bool marks = event->pos().y() < rulerHeight() || event->modifiers().testFlag(Qt::ShiftModifier);
  drag_ = Drag{event->pos(), axis_->visible(), scroll_->value(), marks};
  if (const PlacedTrack* place = placeAt(event->pos().y());
      place != nullptr && !marks && event->pos().x() < titleWidth() && !place->track->isHeading()) {
    drag_->lane = place->track;
  }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  hover_ = event->pos();
  update();
  if (!drag_) {
    setCursor(event->pos().y() < rulerHeight() ? Qt::IBeamCursor : Qt::ArrowCursor);
    if (QToolTip::isVisible()) {
      showTooltip(event->pos());
    }
    return;
  }
  Drag& drag = *drag_;
  const QPoint moved = event->pos() - drag.origin;
  drag.moved = drag.moved || moved.manhattanLength() > 4;
  if (!drag.moved) {
    return;
  }
  if (drag.lane != nullptr) {
    setCursor(Qt::SizeVerCursor);
    return;
  }
  const timeline::Scale start(drag.visible, plotRect().width());
  if (drag.marks_range) {
    const auto time_at = [&](int x) { return start.time(std::clamp(x - titleWidth(), 0, start.width())); };
    const Time from = time_at(drag.origin.x());
    const Time to = time_at(event->pos().x());
    axis_->setMarked(TimeRange{std::min(from, to), std::max(from, to)});
    return;
  }
  setCursor(Qt::ClosedHandCursor);
  const Time begin = start.time(-moved.x());
  axis_->setVisible({begin, begin + drag.visible.length()});
  scroll_->setValue(drag.scroll - moved.y());
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const bool clicked = drag_ && !drag_->moved && event->button() == Qt::LeftButton;
  if (const PlacedTrack* target = placeAt(event->pos().y()); target != nullptr && drag_ && drag_->moved) {
    moveLane(drag_->lane, target->track);
  }
  drag_.reset();
  unsetCursor();
  update();
  if (clicked) {
    click(event->pos());
  }
}

void TimelineView::click(QPoint point) {
  const PlacedTrack* place = placeAt(point.y());
  if (place != nullptr && place->track->isHeading()) {
    auto& heading = static_cast<HeadingTrack&>(*place->track);
    heading.folded = !heading.folded;
    layOut();
  } else if (point.x() >= titleWidth()) {
    axis_->setMarked(std::nullopt);
    select(itemAt(point));
  }
}

void TimelineView::select(const std::optional<TrackItem>& item) {
  if (item) {
    setHighlights({*item});
    emit itemSelected(*item);
  } else {
    setHighlights({});
    emit selectionCleared();
  }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto item = itemAt(event->pos()); item && event->button() == Qt::LeftButton) {
    axis_->zoomTo(item->range);
  } else {
    mousePressEvent(event);
  }
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
  const bool by_mouse = event->reason() == QContextMenuEvent::Mouse;
  if (const auto item = by_mouse ? itemAt(event->pos()) : std::nullopt) {
    select(item);
  }
  const PlacedTrack* under = placeAt(event->pos().y());
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Zoom to selection\tF", this, &TimelineView::zoomToSelection)
      ->setEnabled(axis_->marked() || !highlights_.empty());
  menu->addAction("Show everything\tHome", axis_.get(), &TimeAxis::showAll);
  menu->addActions(actions());
  emit menuOpening(*menu);
  addLaneActions(*menu, !by_mouse ? highlightedLane() : under != nullptr ? under->track : nullptr);
  menu->popup(event->globalPos());
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  const QPointF notches = QPointF(event->angleDelta()) / kWheelNotch;
  const bool sideways = std::abs(notches.x()) > std::abs(notches.y());
  if (sideways || event->modifiers().testFlag(Qt::ShiftModifier)) {
    axis_->pan(-kPanStep * (sideways ? notches.x() : notches.y()));
  } else if (event->position().x() < titleWidth()) {
    scroll_->setValue(scroll_->value() - qRound(notches.y() * 3 * scroll_->singleStep()));
  } else {
    axis_->zoom(std::pow(kZoomStep, notches.y()), scale().time(event->position().x() - titleWidth()));
  }
}

void TimelineView::leaveEvent(QEvent* /*event*/) {
  hover_.reset();
  update();
}

Time TimelineView::zoomAnchor() const {
  if (hover_ && plotRect().contains(*hover_)) {
    return scale().time(hover_->x() - titleWidth());
  }
  const bool highlight_in_view = !highlights_.empty() && axis_->visible().contains(highlights_.front().range.middle());
  return (highlight_in_view ? highlights_.front().range : axis_->visible()).middle();
}

void TimelineView::selectBeside(bool forward) {
  if (highlights_.empty()) {
    selectAboveOrBelow(true);
    return;
  }
  const TrackItem current = highlights_.front();
  if (const auto next = current.track->itemBeside(current.row, current.range.begin, forward)) {
    reveal(*next);
    select(next);
  }
}

void TimelineView::selectAboveOrBelow(bool below) {
  std::vector<std::pair<const Track*, int>> rows;
  for (const PlacedTrack& place : placed_) {
    for (int row = 0; row < place.track->rowCount(); ++row) {
      rows.emplace_back(place.track, row);
    }
  }
  if (!below) {
    std::reverse(rows.begin(), rows.end());
  }
  auto row = rows.begin();
  Time time = axis_->visible().begin;
  if (const PlacedTrack* place = highlights_.empty() ? nullptr : placeOf(highlights_.front().track)) {
    row = std::find(rows.begin(), rows.end(), std::pair<const Track*, int>(place->track, highlights_.front().row));
    row += row == rows.end() ? 0 : 1;
    time = highlights_.front().range.begin;
  }
  for (; row != rows.end(); ++row) {
    const auto before = row->first->itemBeside(row->second, time + 1, false);
    const auto after = row->first->itemBeside(row->second, time, true);
    const bool take_before = before && (!after || time - before->range.end <= after->range.begin - time);
    if (const auto item = take_before ? before : after) {
      reveal(*item);
      select(item);
      return;
    }
  }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (event->modifiers() == Qt::ControlModifier && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
    stepLane(highlightedLane(), event->key() == Qt::Key_Down);
    return;
  }
  const bool chord = event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
  switch (const int key = chord ? 0 : event->key()) {
    case Qt::Key_W:
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom(kZoomStep);
    case Qt::Key_S:
    case Qt::Key_Minus:
      return zoom(1 / kZoomStep);
    case Qt::Key_A:
    case Qt::Key_D:
      return axis_->pan(key == Qt::Key_D ? kPanStep : -kPanStep);
    case Qt::Key_F:
      return zoomToSelection();
    case Qt::Key_Home:
      return axis_->showAll();
    case Qt::Key_M:
      return axis_->setMarked(highlights_.empty() ? axis_->visible() : highlights_.front().range);
    case Qt::Key_Left:
    case Qt::Key_Right:
      return selectBeside(key == Qt::Key_Right);
    case Qt::Key_Up:
    case Qt::Key_Down:
      return selectAboveOrBelow(key == Qt::Key_Down);
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
      return scroll_->triggerAction(key == Qt::Key_PageUp ? QScrollBar::SliderPageStepSub
                                                          : QScrollBar::SliderPageStepAdd);
    case Qt::Key_Return:
    case Qt::Key_Enter:
      emit activated();
      return;
    case Qt::Key_Escape:
      axis_->setMarked(std::nullopt);
      return select(std::nullopt);
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
