#include "ui/panes/overview/overview_charts.h"

#include <QAreaSeries>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QHorizontalStackedBarSeries>
#include <QLegendMarker>
#include <QLineSeries>
#include <QToolTip>

#include "core/timeline/rainbow.h"
#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"
#include "ui/widgets/chart_view.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kChartedCauses = 5;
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

QBarCategoryAxis* categoryAxis(const QStringList& names) {
  auto* axis = new QBarCategoryAxis;
  axis->append(names);
  axis->setGridLineVisible(false);
  axis->setTruncateLabels(false);
  return axis;
}

QBarSet* barSet(const QString& name, const QColor& color, const QList<qreal>& values, const QString& noun) {
  auto* set = new QBarSet(name);
  set->append(values);
  set->setColor(color);
  set->setBorderColor(Qt::transparent);
  QObject::connect(set, &QBarSet::hovered, [set, noun](bool over, int index) {
    QToolTip::showText(QCursor::pos(),
                       over ? set->label() + ": " + countText(qRound64(set->at(index)), noun) : QString());
  });
  return set;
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

ChartView* makeCausesChart(Document& document) {
  const Report& report = document.report();
  QList<StateId> states;
  QStringList names;
  QList<qreal> changed;
  QList<qreal> redundant;
  double most = 0;
  for (const Cause& cause : report.causes) {
    const auto wasted = static_cast<double>(cause.wholly_redundant);
    const auto real = static_cast<double>(cause.rolls - cause.redundant);
    if (wasted + real > 0 && static_cast<std::size_t>(names.size()) < kChartedCauses) {
      names.prepend(toQString(apiStates()[cause.state].words));
      states.prepend(cause.state);
      changed.prepend(real);
      redundant.prepend(wasted);
      most = std::max(most, real + wasted);
    }
  }
  if (names.isEmpty()) {
    return nullptr;
  }
  auto* view = new ChartView("Top causes of rolls");

  view->setContents([=, &document](QChart& chart) {
    auto* bars = new QHorizontalStackedBarSeries;
    QObject::connect(bars, &QAbstractBarSeries::clicked, &document,
                     [states, &document](int index) { showRollsOf(document, states.at(index)); });
    bars->append(barSet("changed", theme().rainbow[5], changed, "roll"));
    bars->append(barSet("in a redundant roll", theme().rainbow[1], redundant, "roll"));
    bars->setBarWidth(0.65 * static_cast<double>(names.size()) / kChartedCauses);
    plot(chart, {bars}, valueAxis(most * 1.04), categoryAxis(names));
    chart.legend()->setAlignment(Qt::AlignBottom);
    chart.legend()->layout()->setContentsMargins(0, 0, 0, 0);
    chart.legend()->show();
  });
  return view;
}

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
