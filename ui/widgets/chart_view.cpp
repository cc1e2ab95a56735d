#include "ui/widgets/chart_view.h"

#include <QAbstractAxis>
#include <QGraphicsLayout>

#include "ui/theme/theme.h"

namespace rollscope::ui {

ChartView::ChartView(const QString& accessible_name) {
  setAccessibleName(accessible_name);
  setRenderHint(QPainter::Antialiasing);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setMinimumSize(160, 120);
  setBackgroundBrush(theme().surface);
  chart()->setBackgroundVisible(false);
  chart()->setMargins({0, 0, 0, 0});
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->legend()->hide();
}

void ChartView::setContents(std::function<void(QChart&)> fill) {
  fill_ = std::move(fill);
  refill();
}

void ChartView::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::PaletteChange && fill_ && filled_dark_ != theme().dark) {
    refill();
  }
}

void ChartView::refill() {
  filled_dark_ = theme().dark;
  chart()->removeAllSeries();
  for (QAbstractAxis* axis : chart()->axes()) {
    chart()->removeAxis(axis);
    delete axis;
  }
  fill_(*chart());

  QFont small = font();
  small.setPointSizeF(fontInfo().pointSizeF() * 0.9);
  setBackgroundBrush(theme().surface);
  chart()->setTitleBrush(theme().text);
  chart()->legend()->setLabelColor(theme().muted);
  chart()->legend()->setFont(small);
  for (QAbstractAxis* axis : chart()->axes()) {
    axis->setLabelsColor(theme().muted);
    axis->setLabelsFont(small);
    axis->setTitleBrush(theme().muted);
    axis->setTitleFont(small);
    axis->setGridLineColor(theme().grid);
    axis->setLinePenColor(theme().border);
  }
}

}  // namespace rollscope::ui
