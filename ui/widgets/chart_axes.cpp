#include "ui/widgets/chart_axes.h"

#include <QChart>
#include <QValueAxis>
#include <cmath>

#include "core/base/time_format.h"

namespace rollscope::ui {

QValueAxis* makeRoundAxis(double from, double to, int ticks, double smallest_step) {
  // Qt Charts takes a range for empty below 1e-12, and steps through ticks by adding, which must make progress.
  const double least_span = std::max({std::abs(from), std::abs(to), 1e-2}) * 1e-9;
  if (to - from < least_span) {
    to = from + (to > from ? least_span : std::max(std::abs(from), 1.0));
  }
  auto* axis = new QValueAxis;
  axis->setRange(from, to);
  axis->setTickType(QValueAxis::TicksDynamic);
  const double step = timeline::roundStepFrom(std::max((to - from) / ticks, smallest_step));
  axis->setTickInterval(step);
  axis->setTickAnchor(std::ceil(from / step) * step);
  axis->setLabelFormat("%g");
  axis->setTruncateLabels(false);
  return axis;
}

void addToChart(QChart& chart, QAbstractSeries* series) {
  chart.addSeries(series);
  for (QAbstractAxis* axis : chart.axes()) {
    series->attachAxis(axis);
  }
}

}  // namespace rollscope::ui
