// Strokes that tracks and the view have in common.
#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

#include "core/base/scale.h"

class QPainter;

namespace rollscope::ui {

// The same range over the screen's own pixels, which are finer at a scale above 1.
timeline::Scale deviceScale(const QPainter& painter, const timeline::Scale& scale);

// Diagonal stripes over a bar that is already filled.
void paintHatch(QPainter& painter, const QRectF& bar);

// Text inside a bar of colour `fill`: shortened, or left out, where it does not fit.
void paintBarLabel(QPainter& painter, const QRectF& bar, const QString& text, const QColor& fill, bool on_plate);

// Text on a small rounded plate, with its left edge near `left_center` but inside `bounds`.
void paintChip(QPainter& painter, QPointF left_center, const QRectF& bounds, const QString& text, const QColor& fill);
double chipWidth(const QPainter& painter, const QString& text);

void paintArrow(QPainter& painter, QPointF from, QPointF to, const QColor& color);

}  // namespace rollscope::ui
