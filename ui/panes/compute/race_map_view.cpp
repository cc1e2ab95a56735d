#include "ui/panes/compute/race_map_view.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/panes/compute/workgroup_track.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace rollscope::ui {
namespace {

constexpr double kMapMarginPx = 10;
constexpr double kTallestMapLanePx = 26;
constexpr double kSmallestMapMarkPx = 3;

}  // namespace

RaceMapView::RaceMapView() {
  setAccessibleName("Map of racing workgroups");
  setObjectName("race_map");
  setMinimumSize(220, 120);
}

void RaceMapView::showMap(races::RaceMap map) {
  map_ = std::move(map);
  setVisible(!map_.groups.empty());
  update();
}

void RaceMapView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().surface);
  if (map_.groups.empty()) {
    return;
  }
  const double line = fontMetrics().height() + 6;
  const double labels = fontMetrics().horizontalAdvance(countText(map_.groups.back())) + 8;
  const QRectF inside = QRectF(rect()).adjusted(kMapMarginPx, 4, -kMapMarginPx, -4);
  const auto lanes = static_cast<double>(map_.groups.size());
  const double pitch = std::min((inside.height() - 3 * line) / lanes, kTallestMapLanePx);
  const QRectF plot(inside.left() + labels, inside.top() + line, inside.width() - labels, pitch * lanes);
  const auto caption = [&](const QRectF& box, Qt::Alignment side, const QString& text) {
    painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter),
                     elide(fontMetrics(), text, static_cast<int>(box.width())));
  };
  painter.setPen(theme().text);
  caption({inside.topLeft(), QSizeF(inside.width(), line)}, Qt::AlignLeft, toQString(map_.title));
  painter.setPen(theme().muted);
  const QRectF axis(plot.bottomLeft(), QSizeF(plot.width(), line));
  caption(axis, Qt::AlignLeft, toQString(map_.first_element));
  caption(axis, Qt::AlignRight, toQString(map_.last_element));
  caption(axis.translated(0, line), Qt::AlignLeft, "Red and tall: with another workgroup. Amber and thin: within one.");

  const auto labelled = static_cast<std::size_t>(std::ceil(fontMetrics().height() / pitch));
  for (std::size_t lane = 0; lane < map_.groups.size(); ++lane) {
    const double top = plot.top() + pitch * static_cast<double>(lane);
    painter.fillRect(QRectF(plot.left(), top, plot.width(), pitch * 0.9), theme().grid);
    if (lane % labelled == 0) {
      caption({inside.left(), top + (pitch - line) / 2, labels - 6, line}, Qt::AlignRight,
              countText(map_.groups[lane]));
    }
  }
  painter.setPen(QPen(theme().text, 1.5));
  for (const races::RaceMap::Mark& mark : map_.marks) {
    const double tall = pitch * (mark.between_groups ? 0.9 : 0.4);
    QRectF box(0, 0, std::max((mark.to - mark.from) * plot.width(), kSmallestMapMarkPx),
               std::max(tall, kSmallestMapMarkPx));
    box.moveCenter({plot.left() + (mark.from + mark.to) / 2 * plot.width(),
                    plot.top() + pitch * (static_cast<double>(mark.lane) + 0.45)});
    painter.fillRect(box, mark.between_groups ? theme().tone(Tone::kCritical) : withinGroupColor());
    if (mark.is_chosen) {
      painter.drawRect(box.adjusted(-2, -1, 2, 1));
    }
  }
}

}  // namespace rollscope::ui
