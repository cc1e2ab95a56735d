// A Qt Charts view in the colours of the theme.
#pragma once

#include <QChartView>
#include <functional>

namespace rollscope::ui {

class ChartView : public QChartView {
 public:
  explicit ChartView(const QString& accessible_name);

  // Empties the chart and calls `fill` to add series and axes; again whenever the theme changes, so
  // `fill` can read its colours from theme().
  void setContents(std::function<void(QChart&)> fill);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refill();

  std::function<void(QChart&)> fill_;
  bool filled_dark_ = false;
};

}  // namespace rollscope::ui
