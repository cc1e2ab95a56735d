#include "ui/widgets/timeline/painting.h"

#include <QCache>
#include <QPainter>
#include <QPainterPath>
#include <QStaticText>

#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

QImage hatchTile(double ratio) {
  const int size = qRound(7 * ratio);
  // Many periods wide, since each repeat of a tile costs a call.
  QImage tile(size * 40, size, QImage::Format_ARGB32_Premultiplied);
  const QRgb stripe = qPremultiply(withAlpha(theme().surface, 0.55).rgba());
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < tile.width(); ++x) {
      tile.setPixel(x, y, (x + y) % size < size * 3 / 7 ? stripe : 0);
    }
  }
  tile.setDevicePixelRatio(ratio);
  return tile;
}

// Shaping text costs far more than drawing it, and the same labels return at each paint.
const QStaticText& shaped(const QString& text, const QFont& font) {
  static QCache<std::pair<QString, QFont>, QStaticText> cache(4096);
  const std::pair key(text, font);
  if (const QStaticText* known = cache.object(key)) {
    return *known;
  }
  auto* fresh = new QStaticText(text.left(200).simplified());
  fresh->setTextFormat(Qt::PlainText);
  fresh->prepare({}, font);
  cache.insert(key, fresh);
  return *cache.object(key);
}

}  // namespace

timeline::Scale deviceScale(const QPainter& painter, const timeline::Scale& scale) {
  return {scale.range(), qRound(scale.width() * painter.device()->devicePixelRatio())};
}

void paintHatch(QPainter& painter, const QRectF& bar) {
  static std::pair<double, bool> made_for;
  static QBrush brush;
  const std::pair wanted(painter.device()->devicePixelRatio(), theme().dark);
  if (made_for != wanted) {
    made_for = wanted;
    brush = QBrush(hatchTile(wanted.first));
  }
  painter.fillRect(bar.toRect().adjusted(1, 1, -2, -1), brush);
}

void paintBarLabel(QPainter& painter, const QRectF& bar, const QString& text, const QColor& fill, bool on_plate) {
  constexpr double kInset = 3;
  constexpr double kShortestElided = 44;
  const double room = bar.width() - 2 * kInset;
  // No letter is under three pixels wide, so most labels that cannot fit are never shaped.
  if (text.isEmpty() || (room < kShortestElided && room < 3.0 * static_cast<double>(text.size()))) {
    return;
  }
  const QStaticText* label = &shaped(text, painter.font());
  if (label->size().width() > room) {
    if (room < kShortestElided || on_plate) {
      return;
    }
    label = &shaped(elide(painter.fontMetrics(), label->text(), static_cast<int>(room)), painter.font());
  }
  const QSizeF size = label->size();
  const QPoint corner(qRound(bar.left() + kInset + (on_plate ? (room - size.width()) / 2 : 0)),
                      qRound(bar.center().y() - size.height() / 2));
  if (on_plate) {
    painter.fillRect(QRectF(corner, size).adjusted(-2, 0, 2, 0), fill);
  }
  painter.setPen(textColorOn(mix(theme().surface, fill, fill.alphaF())));
  painter.drawStaticText(corner, *label);
}

double chipWidth(const QPainter& painter, const QString& text) {
  return painter.fontMetrics().horizontalAdvance(text) + 12;
}

void paintChip(QPainter& painter, QPointF left_center, const QRectF& bounds, const QString& text, const QColor& fill) {
  const double height = painter.fontMetrics().height() + 2;
  QRectF chip(left_center.x(), std::round(left_center.y() - height / 2), chipWidth(painter, text), height);
  chip.moveLeft(std::round(std::max(bounds.left(), std::min(chip.left(), bounds.right() - chip.width()))));
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(chip, 4, 4);
  painter.setPen(textColorOn(fill));
  painter.drawText(chip, Qt::AlignCenter | Qt::TextSingleLine, text);
  painter.restore();
}

void paintArrow(QPainter& painter, QPointF from, QPointF to, const QColor& color) {
  // It arrives level where there is room to turn, and otherwise straight.
  const bool turns = std::abs(to.x() - from.x()) > 24;
  const QPointF bend = turns ? QPointF(from.x(), to.y()) : (from + to) / 2;
  QPainterPath path(from);
  path.quadTo(bend, to);
  QLineF barb(to, bend);
  barb.setLength(9);
  const double angle = barb.angle();
  QPolygonF head({to});
  for (const double turn : {-25, 25}) {
    barb.setAngle(angle + turn);
    head << barb.p2();
  }
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.strokePath(path, QPen(withAlpha(theme().surface, 0.75), 4));
  painter.strokePath(path, QPen(color, 1.6));
  painter.setPen(QPen(withAlpha(theme().surface, 0.75), 1));
  painter.setBrush(color);
  painter.drawPolygon(head);
  painter.drawEllipse(from, 3, 3);
  painter.restore();
}

}  // namespace rollscope::ui
