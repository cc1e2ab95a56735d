#include "ui/panes/instructions/wave_picker.h"

#include <QHelpEvent>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <utility>

#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

constexpr int kPickerMarginPx = 10;

}  // namespace

WavePicker::WavePicker(std::function<void(std::size_t)> on_pick) : on_pick_(std::move(on_pick)) {
  setAccessibleName("Waves by their length");
  setAccessibleDescription("Left, Right, Home and End pick a wave.");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(fontMetrics().horizontalAdvance('0') * 24, fontMetrics().height() * 5);
}

void WavePicker::setHistogram(isa::WaveHistogram histogram) {
  histogram_ = std::move(histogram);
  setPicked(std::nullopt);
}

void WavePicker::setPicked(std::optional<std::size_t> wave) {
  rank_ = wave ? std::optional(histogram_.rankOf(*wave)) : std::nullopt;
  update();
}

QRectF WavePicker::columnOf(std::size_t bin) const {
  const int text = fontMetrics().height() + kPickerMarginPx;
  const QRectF plot = rect().adjusted(kPickerMarginPx, text + 4, -kPickerMarginPx, -text);
  const double step = plot.width() / static_cast<double>(histogram_.bins.size());
  return {plot.left() + step * static_cast<double>(bin), plot.top(), step, plot.height()};
}

const WavePicker::Bin* WavePicker::binAt(QPoint point) const {
  for (std::size_t bin = 0; bin < histogram_.bins.size(); ++bin) {
    if (histogram_.bins[bin].count > 0 && columnOf(bin).contains(point)) {
      return &histogram_.bins[bin];
    }
  }
  return nullptr;
}

void WavePicker::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().surface);
  if (histogram_.bins.empty()) {
    return;
  }
  for (std::size_t index = 0; index < histogram_.bins.size(); ++index) {
    const Bin& bin = histogram_.bins[index];
    QRectF bar = columnOf(index).adjusted(1, 0, -1, 0);
    const double filled = bar.height() * static_cast<double>(bin.count) / static_cast<double>(histogram_.tallest);
    bar.setTop(bar.bottom() - std::max(filled, bin.count > 0 ? 3.0 : 1.0));
    painter.fillRect(bar, bin.count == 0 ? theme().grid : holdsPicked(bin) ? theme().accent : theme().neutral);
  }
  const QRect words = rect().adjusted(kPickerMarginPx, kPickerMarginPx / 2, -kPickerMarginPx, -kPickerMarginPx / 2);
  painter.setPen(hasFocus() ? theme().accent : theme().text);
  painter.drawText(words, Qt::AlignTop | Qt::AlignLeft, countText(histogram_.order.size(), "wave") + " by cycles");
  painter.setPen(theme().muted);
  painter.drawText(words, Qt::AlignBottom | Qt::AlignLeft, countText(histogram_.bins.front().shortest));
  painter.drawText(words, Qt::AlignBottom | Qt::AlignRight, countText(histogram_.bins.back().longest));
}

bool WavePicker::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QWidget::event(event);
  }
  const auto& help = static_cast<const QHelpEvent&>(*event);
  QString text;
  if (const Bin* const bin = binAt(help.pos())) {
    text = countText(bin->count, "wave") + " of " +
           (bin->shortest == bin->longest ? "" : countText(bin->shortest) + " to ") + countText(bin->longest, "cycle");
  }
  QToolTip::showText(help.globalPos(), text, this);
  return true;
}

void WavePicker::mousePressEvent(QMouseEvent* event) {
  if (const Bin* const bin = binAt(event->pos())) {
    on_pick_(
        histogram_.order[bin->first + (holdsPicked(*bin) ? (rank_.value_or(0) + 1 - bin->first) % bin->count : 0)]);
  }
}

void WavePicker::keyPressEvent(QKeyEvent* event) {
  const std::size_t last = histogram_.order.size() - 1;
  const int key = histogram_.order.empty() || event->modifiers().testFlag(Qt::AltModifier) ? 0 : event->key();
  if (key == Qt::Key_Home || key == Qt::Key_End) {
    on_pick_(histogram_.order[key == Qt::Key_Home ? 0 : last]);
  } else if (key == Qt::Key_Left) {
    on_pick_(histogram_.order[rank_ ? std::max<std::size_t>(*rank_, 1) - 1 : last]);
  } else if (key == Qt::Key_Right) {
    on_pick_(histogram_.order[rank_ ? std::min(*rank_ + 1, last) : 0]);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
