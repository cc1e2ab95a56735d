// Axes with round ticks, for Qt Charts.
#pragma once

class QAbstractSeries;
class QChart;
class QValueAxis;

namespace rollscope::ui {

// An axis over that range with about `ticks` ticks, at round numbers.
QValueAxis* makeRoundAxis(double from, double to, int ticks, double smallest_step = 0);

// Adds a series to a chart that has its two axes already.
void addToChart(QChart& chart, QAbstractSeries* series);

}  // namespace rollscope::ui
