#include "ui/widgets/legend.h"

#include <QPainter>

namespace rollscope::ui {

void Legend::setEntries(std::vector<Entry> entries) {
  entries_ = std::move(entries);
  RichText tooltip;
  QStringList names;
  for (const Entry& entry : entries_) {
    tooltip.swatch(entry.color(), entry.name);
    names << entry.name;
  }
  setToolTip(tooltip.html());
  setAccessibleName("Legend: " + names.join(", "));
  update();
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kChipRoom = 14;
  constexpr int kGap = 12;
  constexpr int kLongestName = 170;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const int more_width = fontMetrics().horizontalAdvance("+00");
  int x = 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const QString name = elide(fontMetrics(), entries_[i].name.simplified(), kLongestName, Qt::ElideLeft);
    const int end = x + kChipRoom + fontMetrics().horizontalAdvance(name);
    painter.setPen(theme().muted);
    if (end + (i + 1 < entries_.size() ? kGap + more_width : 0) > width()) {
      painter.drawText(QRect(x, 0, more_width, height()), Qt::AlignVCenter, QString("+%1").arg(entries_.size() - i));
      return;
    }
    painter.drawText(QRect(x + kChipRoom, 0, width(), height()), Qt::AlignVCenter, name);
    painter.setPen(Qt::NoPen);
    painter.setBrush(entries_[i].color());
    painter.drawRoundedRect(QRectF(x, (height() - 10) / 2.0, 10, 10), 2, 2);
    x = end + kGap;
  }
}

}  // namespace rollscope::ui
