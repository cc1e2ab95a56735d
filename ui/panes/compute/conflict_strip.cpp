#include "ui/panes/compute/conflict_strip.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace rollscope::ui {
namespace {

constexpr std::size_t kMostStripRows = 4;
constexpr int kStripRowPx = 10;
constexpr double kStripMarginPx = 10;
constexpr double kNarrowestConflictPx = 2;

QString stripTitle(const races::BufferRaces& buffer) {
  if (buffer.buffer.empty() && buffer.use.name.empty()) {
    return QString("binding %1").arg(buffer.use.binding);
  }
  return toQString(buffer.buffer.empty() ? buffer.use.name : buffer.buffer);
}

}  // namespace

ConflictStrip::ConflictStrip(PlotCard* plot) : plot_(plot) {
  setAccessibleName("Races along the buffer");
  hide();
  if (plot_ != nullptr) {
    connect(plot_, &PlotCard::viewChanged, this, qOverload<>(&QWidget::update));
  }
}

bool ConflictStrip::linesUp(const races::CheckedDispatch& dispatch, const compute::Chart& chart) {
  const std::uint64_t points = chart.curves.empty() ? 0 : chart.curves.front().values.size();
  return std::all_of(dispatch.races.begin(), dispatch.races.end(), [&](const races::BufferRaces& buffer) {
    const std::uint64_t plotted_bytes = points * buffer.use.element_bytes;
    return points > 1 && plotted_bytes != 0 && buffer.region.range.size_bytes % plotted_bytes == 0 &&
           chart.curves.front().x_step > 0;
  });
}

std::size_t ConflictStrip::rowCount() const {
  return dispatch_ ? std::min(dispatch_->races.size(), kMostStripRows) : 0;
}

int ConflictStrip::rowTop(std::size_t row) const {
  return fontMetrics().height() + 2 + static_cast<int>(row) * kStripRowPx;
}

void ConflictStrip::showRaces(SharedDispatch dispatch) {
  dispatch_ = std::move(dispatch);
  setFixedHeight(rowTop(rowCount()) + (plot_ != nullptr ? 0 : 4));
  setVisible(rowCount() != 0);
  update();
}

PlotCard::Span ConflictStrip::pixels() const {
  if (plot_ == nullptr) {
    return {kStripMarginPx, width() - kStripMarginPx};
  }
  const int left = mapTo(plot_, QPoint()).x();
  return {plot_->plotPixels().from - left, plot_->plotPixels().to - left};
}

double ConflictStrip::xOf(std::size_t row, std::uint64_t offset_bytes) const {
  const races::BufferRaces& buffer = dispatch_->races[row];
  double share = static_cast<double>(offset_bytes) / static_cast<double>(buffer.region.range.size_bytes);
  if (plot_ != nullptr && !plot_->chart().curves.empty()) {
    // A point stands in the middle of its element.
    const double point = static_cast<double>(offset_bytes) / buffer.use.element_bytes - 0.5;
    const compute::Plot& curve = plot_->chart().curves.front();
    share = (curve.x_first + point * curve.x_step - plot_->visibleSpan().from) / plot_->visibleSpan().length();
  }
  return pixels().from + share * pixels().length();
}

void ConflictStrip::paintRow(QPainter& painter, std::size_t row) const {
  const races::BufferRaces& buffer = dispatch_->races[row];
  const QRectF band(pixels().from, rowTop(row), pixels().length(), kStripRowPx - 2);
  painter.setClipRect(band);
  painter.fillRect(band, theme().grid);
  for (const bool between_groups : {false, true}) {
    const QColor color = between_groups ? theme().tone(Tone::kCritical) : withinGroupColor();
    // The lesser kind is also thinner, so that colour is not the only sign.
    const double inset = between_groups ? 0 : 3;
    for (const auto& [begin, end] : buffer.spans(between_groups)) {
      const double left = std::max(xOf(row, begin), band.left() - kNarrowestConflictPx);
      const double right = std::min(xOf(row, end), band.right() + kNarrowestConflictPx);
      const double spare = std::max(kNarrowestConflictPx - (right - left), 0.0) / 2;
      if (left <= right) {
        painter.fillRect(
            QRectF(QPointF(left - spare, band.top() + inset), QPointF(right + spare, band.bottom() - inset)), color);
      }
    }
  }
}

void ConflictStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (plot_ == nullptr) {
    painter.fillRect(rect(), theme().surface);
  }
  QStringList names;
  for (std::size_t row = 0; row < rowCount(); ++row) {
    paintRow(painter, row);
    names << stripTitle(dispatch_->races[row]);
  }
  const QString text = "Races in " + names.join(", ") + " (red: between workgroups)";
  // It starts where the rows do, if that leaves it room.
  const double left =
      std::max(std::min<double>(pixels().from, width() - fontMetrics().horizontalAdvance(text) - 2), 0.0);
  const QRectF caption(left, 0, width() - left, rowTop(0));
  painter.setClipping(false);
  painter.setPen(theme().muted);
  painter.drawText(caption, Qt::AlignVCenter, elide(fontMetrics(), text, static_cast<int>(caption.width())));
}

RichText ConflictStrip::tooltip(QPoint point) const {
  const std::size_t row = std::min<std::size_t>(std::max(point.y() - rowTop(0), 0) / kStripRowPx, rowCount() - 1);
  const races::BufferRaces& buffer = dispatch_->races[row];
  RichText text;
  text.title("Races in " + toQString(buffer.description))
      .swatch(theme().tone(Tone::kCritical), countText(buffer.wordsBetweenGroups(), "word") + " between workgroups")
      .swatch(withinGroupColor(), countText(buffer.wordsWithinGroups(), "word") + " within a workgroup");
  int described = 0;
  for (const hazards::Conflict& conflict : buffer.region.conflicts) {
    if (xOf(row, conflict.offset_bytes) - kNarrowestConflictPx <= point.x() &&
        point.x() <= xOf(row, conflict.offset_bytes + conflict.size_bytes) + kNarrowestConflictPx && ++described <= 3) {
      text.paragraph("Here " + toQString(buffer.describe(conflict)) + ".");
    }
  }
  return text;
}

bool ConflictStrip::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip && rowCount() != 0) {
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltip(help->pos()).html(), this);
    return true;
  }
  return QWidget::event(event);
}

}  // namespace rollscope::ui
