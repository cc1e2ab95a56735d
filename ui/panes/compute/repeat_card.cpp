#include "ui/panes/compute/repeat_card.h"

#include <QAreaSeries>
#include <QBoxLayout>
#include <QLineSeries>
#include <QValueAxis>

#include "ui/document/event_text.h"
#include "ui/widgets/chart_axes.h"

namespace rollscope::ui {
namespace {

void fillHistogram(QChart& chart, const compute::Histogram& histogram, const QColor& color) {
  const bool in_ms = histogram.median_ns >= 500'000;
  const auto edge = [&](std::size_t bin) {
    return static_cast<double>(histogram.first_ns + histogram.bin_ns * static_cast<std::int64_t>(bin)) /
           (in_ms ? 1e6 : 1e3);
  };
  const std::size_t bins = histogram.counts.size();
  auto* bars = new QAreaSeries;
  auto* outline = new QLineSeries(bars);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const double right = edge(bin + 1) - (edge(1) - edge(0)) * 0.12;
    const auto count = static_cast<double>(histogram.counts[bin]);
    outline->append({{edge(bin), 0}, {edge(bin), count}, {right, count}, {right, 0}});
  }
  bars->setUpperSeries(outline);
  bars->setPen(Qt::NoPen);
  bars->setBrush(color);

  // The closer together the durations, the more digits their labels have, and the fewer of those fit.
  const bool close_together = edge(bins) - edge(0) < edge(0) / 20;
  QValueAxis* x = makeRoundAxis(edge(0), edge(bins), close_together ? 2 : 5);
  const bool has_tail = histogram.most_ns >= histogram.first_ns + histogram.bin_ns * static_cast<std::int64_t>(bins);
  x->setTitleText(QString(in_ms ? "ms" : "µs") + (has_tail ? " (last bar: and slower)" : ""));
  x->setGridLineVisible(false);
  chart.addAxis(x, Qt::AlignBottom);
  const auto most = static_cast<double>(*std::max_element(histogram.counts.begin(), histogram.counts.end()));
  chart.addAxis(makeRoundAxis(0, most * 1.05, 4, 1), Qt::AlignLeft);
  addToChart(chart, bars);
}

}  // namespace

RepeatCard::RepeatCard()
    : title_(new ElidedLabel({}, TextStyle::kStrong)),
      grid_(new ElidedLabel({}, TextStyle::kMuted)),
      times_(new ElidedLabel({}, TextStyle::kMuted)),
      no_spread_(makeParagraph({}, TextStyle::kMuted)),
      view_(new ChartView("Histogram of durations")) {
  setMinimumWidth(232);
  no_spread_->setAlignment(Qt::AlignCenter);
  body()->setSpacing(2);
  for (QLabel* label : {title_, grid_, times_}) {
    body()->addWidget(label);
  }
  body()->addWidget(no_spread_, 1);
  body()->addWidget(view_, 1);
}

void RepeatCard::showFold(const std::shared_ptr<const Capture>& capture, const compute::Fold& fold) {
  title_->setText(toQString(fold.title));
  QStringList grids;
  for (const EventIndex event : fold.pattern) {
    grids << toQString(compute::gridText(*capture, capture->locate(event)));
  }
  grids.removeDuplicates();
  grids.removeAll(QString());
  grid_->setText(grids.join("; "));
  grid_->setVisible(!grids.isEmpty());
  const bool shared = fold.basis == Basis::kShared;
  times_->setText(
      toQString(shared ? "mean " + formatNs(fold.meanNs()) : "median " + formatNs(fold.histogram.median_ns)) + ", " +
      toQString(basisName(fold.basis)));
  const bool has_spread = !shared && fold.histogram.least_ns != fold.histogram.most_ns;
  no_spread_->setText(shared ? "Nothing separates these, so light timing measured them together. Record "
                               "with --timing full to time each one."
                             : "Each took the same time.");
  no_spread_->setVisible(!has_spread);
  view_->setVisible(has_spread);
  view_->setContents([capture, histogram = fold.histogram, event = fold.pattern.front()](QChart& chart) {
    fillHistogram(chart, histogram, workColor(*capture, event));
  });
}

}  // namespace rollscope::ui
