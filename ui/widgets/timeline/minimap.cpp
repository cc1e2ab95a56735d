#include "ui/widgets/timeline/minimap.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/theme/theme.h"

namespace rollscope::ui {

Minimap::Minimap(std::shared_ptr<TimeAxis> axis, QWidget* parent) : QWidget(parent), axis_(std::move(axis)) {
  setAccessibleName("Minimap");
  setToolTip("The whole timeline. Click or drag to move the view.");
  setCursor(Qt::PointingHandCursor);
  connect(axis_.get(), &TimeAxis::changed, this, qOverload<>(&QWidget::update));
}

void Minimap::setTracks(Tracks tracks) {
  tracks_ = std::move(tracks);
  invalidate();
}

void Minimap::invalidate() {
  picture_ = {};
  update();
}

void Minimap::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    invalidate();
  }
}

void Minimap::paintTracks() {
  pictured_ = axis_->extent();
  picture_ = QPixmap(size() * devicePixelRatio());
  picture_.setDevicePixelRatio(devicePixelRatio());
  picture_.fill(theme().surface);
  QPainter painter(&picture_);
  // Tracks this low show no labels.
  const int band = std::min(height() / std::max(1, static_cast<int>(tracks_.size())), tracks_.size() > 1 ? 14 : 99);
  for (const auto& track : tracks_) {
    track->paint(painter, {scale(), band, axis_->format(), 0, band});
    painter.translate(0, band);
  }
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
  if (picture_.size() != size() * devicePixelRatio() || pictured_ != axis_->extent()) {
    paintTracks();
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, picture_);
  const double left = std::min(scale().x(axis_->visible().begin), width() - 5.0);
  const QRectF window(left, 0, std::max(scale().x(axis_->visible().end) - left, 5.0), height());
  const QColor veil = withAlpha(theme().window, 0.6);
  painter.fillRect(QRectF(0, 0, window.left(), height()), veil);
  painter.fillRect(QRectF(window.right(), 0, width() - window.right(), height()), veil);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(axis_->visible() == axis_->extent() ? theme().border : theme().accent, 1.5));
  painter.drawRoundedRect(window.adjusted(0.75, 0.75, -0.75, -0.75), 2, 2);
}

void Minimap::mousePressEvent(QMouseEvent* event) {
  const Time time = scale().time(event->position().x());
  const TimeRange visible = axis_->visible();
  grab_offset_ = visible.contains(time) ? time - visible.begin : visible.length() / 2;
  mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
  const Time begin = scale().time(event->position().x()) - grab_offset_;
  axis_->setVisible({begin, begin + axis_->visible().length()});
}

}  // namespace rollscope::ui
