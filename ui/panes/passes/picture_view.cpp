#include "ui/panes/passes/picture_view.h"

#include <QPainter>
#include <utility>

#include "ui/theme/theme.h"

namespace rollscope::ui {

PictureView::PictureView() {
  setAccessibleName("Picture of the pass");
  setMinimumWidth(140);
}

void PictureView::setPicture(QImage image, const QString& caption) {
  image_ = std::move(image);
  setAccessibleDescription(caption);
  update();
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kMarginPx = 10;
  constexpr int kWrapped = Qt::AlignHCenter | Qt::TextWordWrap;
  QPainter painter(this);
  painter.fillRect(rect(), theme().surface);
  QRect words = rect().adjusted(kMarginPx, kMarginPx, -kMarginPx, -kMarginPx);
  if (!image_.isNull()) {
    const int below = fontMetrics().boundingRect(words, kWrapped, accessibleDescription()).height() + kMarginPx;
    const QSize size = image_.size().scaled(words.size().shrunkBy({0, 0, 0, below}), Qt::KeepAspectRatio);
    const QRect place(QPoint((width() - size.width()) / 2, kMarginPx), size);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillRect(place.adjusted(-1, -1, 1, 1), theme().border);
    painter.drawImage(place, image_);
    words.setTop(place.bottom() + kMarginPx);
  }
  painter.setPen(theme().muted);
  painter.drawText(words, kWrapped | (image_.isNull() ? Qt::AlignVCenter : Qt::AlignTop), accessibleDescription());
}

}  // namespace rollscope::ui
