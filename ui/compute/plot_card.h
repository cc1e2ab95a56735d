#pragma once

#include <optional>

#include "core/compute/annotations.h"
#include "ui/theme/chart_view.h"
#include "ui/theme/widgets.h"

namespace rollscope::ui {

// One of the program's own charts. The wheel zooms, a drag pans and a double click shows it all. Its
// vertical range only grows from frame to frame, so that playing shows the curves move and not the axis.
class PlotCard : public Card {
  Q_OBJECT

 public:
  struct Span {
    double from = 0;
    double to = 1;
    double length() const { return to - from; }
  };

  explicit PlotCard(const QString& name);

  void showChart(compute::Chart chart);
  const compute::Chart& chart() const { return chart_; }
  Span visibleSpan() const { return zoom_.value_or(whole_); }
  // The pixels of the card, left and right, at which visibleSpan() begins and ends.
  Span plotPixels() const;

 signals:
  // visibleSpan() or plotPixels() may have changed.
  void viewChanged();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void fill(QChart& chart) const;
  void zoomTo(Span span);
  double valueAt(double view_x) const;

  ChartView* view_;
  compute::Chart chart_;
  Span whole_;
  std::optional<Span> zoom_;
  std::optional<Span> heights_;
  double grabbed_value_ = 0;
};

}  // namespace rollscope::ui
