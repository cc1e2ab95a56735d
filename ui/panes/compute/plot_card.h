// One of the program's own charts. It opens on the part where the curves are not flat; the wheel zooms, a drag
// pans and a double click shows it all. Its vertical range only grows from frame to frame, so that playing
// shows the curves move and not the axis.
#pragma once

#include <optional>

#include "core/analysis/kernels/annotations.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

class PlotCard : public Card {
  Q_OBJECT

 public:
  struct Span {
    double from = 0;
    double to = 1;
    double length() const { return to - from; }
    bool operator==(const Span&) const = default;
  };

  explicit PlotCard(const QString& name);

  void showChart(compute::Chart chart);
  // Zooms and pans together with `other`, if both are over the same x.
  void follow(PlotCard& other);
  const compute::Chart& chart() const { return chart_; }
  Span visibleSpan() const { return zoom_.value_or(whole_); }
  // The pixels of the card, left and right, at which visibleSpan() begins and ends.
  Span plotPixels() const;

 signals:
  // visibleSpan() or plotPixels() may have changed.
  void viewChanged();
  void zoomedByUser(rollscope::ui::PlotCard::Span span);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void fill(QChart& chart) const;
  void zoomTo(Span span);
  void zoomByUser(Span span);
  double valueAt(double view_x) const;

  ChartView* view_;
  compute::Chart chart_;
  Span whole_;
  std::optional<Span> zoom_;
  std::optional<Span> lively_;  // where some frame so far was not flat
  bool user_zoomed_ = false;
  std::optional<Span> heights_;
  double grabbed_value_ = 0;
};

}  // namespace rollscope::ui
