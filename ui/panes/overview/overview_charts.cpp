#include "ui/panes/overview/overview_charts.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QLineSeries>

#include "core/timeline/rainbow.h"
#include "ui/document/event_text.h"
#include "ui/widgets/chart_view.h"

namespace rollscope::ui {
namespace {

constexpr int kInFlightSteps = 160;

QString tickText(double value, double step) {
  const auto [divisor, suffix] = step >= 1e6   ? std::pair(1e6, "M")
                                 : step >= 1e3 ? std::pair(1e3, "k")
                                               : std::pair(1.0, "");
  return value == 0 ? "0" : QString::number(value / divisor) + suffix;
}

// From zero, with short labels at round numbers.
QValueAxis* valueAxis(double most, double smallest_step = 1) {
  auto* axis = new QCategoryAxis;
  const double step = timeline::roundStepFrom(std::max(most / 5.5, smallest_step));
  axis->setRange(0, std::max(most, step));
  axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  axis->setTruncateLabels(false);
  for (int tick = 0; tick * step <= axis->max(); ++tick) {
    axis->append(tickText(tick * step, step), tick * step);
  }
  return axis;
}

void plot(QChart& chart, const QList<QAbstractSeries*>& all, QAbstractAxis* x, QAbstractAxis* y) {
  chart.setMargins({0, 7, 12, 0});  // for the outermost labels
  chart.addAxis(x, Qt::AlignBottom);
  chart.addAxis(y, Qt::AlignLeft);
  for (QAbstractSeries* series : all) {
    chart.addSeries(series);
    series->attachAxis(x);
    series->attachAxis(y);
  }
}

}  // namespace

InFlight contextsInFlight(const Snapshot& snapshot, std::size_t frame_index) {
  const Report& report = *snapshot.report;
  const std::uint32_t frame = report.frames[frame_index].frame;
  const Rainbow rainbow = buildRainbow(*snapshot.capture, *snapshot.schedule, frame);
  return {.steps = rainbow.busy_contexts.columns({rainbow.extent, kInFlightSteps}),
          .frame_us = static_cast<double>(rainbow.clock.toNs(rainbow.extent.length())) / 1e3,
          .limit = report.contexts ? report.contexts->usable : 0,
          .caption = (snapshot.whole_report->frames.size() > 1 ? QString("µs into frame %1").arg(frame) : "µs") + " (" +
                     scheduleBasisText(snapshot) + ")" +
                     (snapshot.scope == Scope{.frames = snapshot.scope.frames} ? "" : ", with all its work")};
}

void fillInFlightChart(ChartView& view, const InFlight& data) {
  view.setContents([data](QChart& chart) {
    auto* area = new QAreaSeries;
    auto* top = new QLineSeries(area);
    const double step_us = data.frame_us / kInFlightSteps;
    for (int i = 0; i < kInFlightSteps; ++i) {
      top->append({QPointF(i * step_us, data.steps[i].mean), QPointF((i + 1) * step_us, data.steps[i].mean)});
    }
    area->setUpperSeries(top);
    area->setColor(withAlpha(theme().rainbow[4], 0.5));
    area->setPen(QPen(theme().rainbow[5], 1));
    auto* limit = new QLineSeries;
    limit->append({QPointF(0, data.limit), QPointF(data.frame_us, data.limit)});
    limit->setPen(QPen(theme().stall, 1.2, Qt::DashLine));
    QValueAxis* time = valueAxis(data.frame_us, 0.001);
    time->setTitleText(data.caption);
    plot(chart, {area, limit}, time, valueAxis(kContextBanks));
  });
}

}  // namespace rollscope::ui
