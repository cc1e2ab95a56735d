#include "ui/panes/compute/plot_card.h"

#include <QBoxLayout>
#include <QGraphicsLayout>
#include <QLegendMarker>
#include <QLineSeries>
#include <QValueAxis>
#include <QWheelEvent>
#include <cmath>

#include "ui/theme/text.h"
#include "ui/widgets/chart_axes.h"

namespace rollscope::ui {
namespace {

using Span = PlotCard::Span;

constexpr std::size_t kPlotColumns = 700;
constexpr double kDeepestZoom = 1e5;
constexpr double kZoomPerNotch = 1.3;

void widen(std::optional<Span>& span, double value) {
  span = span ? Span{std::min(span->from, value), std::max(span->to, value)} : Span{value, value};
}

// A reference takes the colour of the series that it is for.
QColor seriesColor(const compute::Chart& chart, const compute::Plot& curve) {
  std::vector<std::string_view> names;
  for (const compute::Plot& other : chart.curves) {
    if (other.series == curve.series) {
      break;
    }
    if (std::count(names.begin(), names.end(), other.series) == 0) {
      names.push_back(other.series);
    }
  }
  return theme().category(names.size());
}

// Qt Charts reads names as HTML.
QString chartText(std::string_view text) { return toQString(text).toHtmlEscaped(); }

QLineSeries* makeCurve(const compute::Chart& chart, const compute::Plot& curve, Span visible) {
  QList<QPointF> points;
  for (const compute::PlotPoint point : compute::pointsToDraw(curve, visible.from, visible.to, kPlotColumns)) {
    points.append({point.x, point.y});
  }
  auto* series = new QLineSeries;
  series->replace(points);
  series->setName(curve.is_reference ? "reference (pale)" : chartText(curve.series));
  const QColor color = seriesColor(chart, curve);
  series->setPen(curve.is_reference ? QPen(mix(theme().surface, color, 0.25), 4) : QPen(color, 1.3));
  return series;
}

}  // namespace

PlotCard::PlotCard(const QString& name)
    : Card(name, "Plotted by the program itself. Scroll to zoom, drag to pan, double-click to see it all."),
      view_(new ChartView(name)) {
  body()->addWidget(view_, 1);
  view_->viewport()->installEventFilter(this);
  connect(view_->chart(), &QChart::plotAreaChanged, this, &PlotCard::viewChanged);
}

void PlotCard::showChart(compute::Chart chart) {
  chart_ = std::move(chart);
  std::optional<Span> widths;
  for (const compute::Plot& curve : chart_.curves) {
    widen(widths, curve.x_first);
    widen(widths, curve.x_first + curve.x_step * static_cast<double>(curve.values.size() - 1));
    for (const float value : curve.values) {
      widen(heights_, std::isfinite(value) ? value : heights_.value_or(Span{}).from);
    }
    const auto [from, to] = compute::livelyPart(curve);
    widen(lively_, from);
    widen(lively_, to);
  }
  whole_ = widths.value_or(Span{});
  zoomTo(user_zoomed_ ? visibleSpan() : lively_.value_or(whole_));
}

void PlotCard::follow(PlotCard& other) {
  const auto title = [](const PlotCard& card) {
    return card.chart_.curves.empty() ? "" : card.chart_.curves.front().x_title;
  };
  if (&other == this || title(other) != title(*this) || other.whole_ != whole_) {
    return;
  }
  user_zoomed_ = true;
  const auto keep_up = [this, &other] {
    if (other.visibleSpan() != visibleSpan()) {
      zoomTo(other.visibleSpan());
    }
  };
  connect(&other, &PlotCard::viewChanged, this, keep_up);
  connect(this, &PlotCard::zoomedByUser, &other, &PlotCard::zoomByUser);
  keep_up();
}

void PlotCard::zoomByUser(Span span) {
  user_zoomed_ = true;
  zoomTo(span);
  emit zoomedByUser(span);
}

void PlotCard::zoomTo(Span span) {
  const double length = std::max(span.length(), whole_.length() / kDeepestZoom);
  zoom_.reset();
  if (length < whole_.length()) {
    const double from = std::max(whole_.from, std::min(span.from, whole_.to - length));
    zoom_ = {from, from + length};
  }
  view_->setContents([this](QChart& chart) { fill(chart); });
  emit viewChanged();
}

void PlotCard::fill(QChart& chart) const {
  const Span heights = heights_.value_or(Span{});
  const double margin = heights.length() * 0.05;
  QValueAxis* x = makeRoundAxis(visibleSpan().from, visibleSpan().to, 6);
  x->setTitleText(chart_.curves.empty() ? "" : chartText(chart_.curves.front().x_title));
  chart.addAxis(x, Qt::AlignBottom);
  chart.addAxis(makeRoundAxis(heights.from == 0 ? 0 : heights.from - margin, heights.to + margin, 5), Qt::AlignLeft);
  // References go underneath, and share one entry of the legend.
  for (const bool references : {true, false}) {
    for (const compute::Plot& curve : chart_.curves) {
      if (curve.is_reference == references) {
        QLineSeries* series = makeCurve(chart_, curve, visibleSpan());
        addToChart(chart, series);
        chart.legend()->markers(series).front()->setVisible(!references || chart.series().size() == 1);
      }
    }
  }
  chart.legend()->layout()->setContentsMargins(0, 0, 0, 0);
  chart.legend()->setAlignment(Qt::AlignTop);
  chart.legend()->show();
}

Span PlotCard::plotPixels() const {
  const QRectF area = view_->chart()->plotArea();
  const int left = view_->viewport()->mapTo(this, QPoint()).x();
  return {left + area.left(), left + area.right()};
}

double PlotCard::valueAt(double view_x) const {
  const QRectF area = view_->chart()->plotArea();
  return visibleSpan().from + visibleSpan().length() * (view_x - area.left()) / std::max(area.width(), 1.0);
}

bool PlotCard::eventFilter(QObject* /*watched*/, QEvent* event) {
  const Span span = visibleSpan();
  const auto* pointer = dynamic_cast<QSinglePointEvent*>(event);
  const double value = pointer != nullptr ? valueAt(pointer->position().x()) : 0;
  switch (pointer != nullptr ? event->type() : QEvent::None) {
    case QEvent::Wheel: {
      const double factor = std::pow(kZoomPerNotch, -static_cast<QWheelEvent*>(event)->angleDelta().y() / 120.0);
      zoomByUser({value - (value - span.from) * factor, value + (span.to - value) * factor});
      return true;
    }
    case QEvent::MouseButtonPress:
      grabbed_value_ = value;
      return true;
    case QEvent::MouseMove:
      if (zoom_ && pointer->buttons().testFlag(Qt::LeftButton)) {
        zoomByUser({span.from + grabbed_value_ - value, span.to + grabbed_value_ - value});
      }
      return true;
    case QEvent::MouseButtonDblClick:
      zoomByUser(whole_);
      return true;
    default:
      return false;
  }
}

}  // namespace rollscope::ui
