// The first thing seen of a capture: its frame by pass, what to do, the verdict, the main figures and charts.
#pragma once

#include "ui/document/pane.h"

class QScrollArea;

namespace rollscope::ui {

class ChartView;

class OverviewPane : public Pane {
 public:
  explicit OverviewPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  QWidget* makeInFlightCard();

  QScrollArea* scroll_;
  ChartView* in_flight_ = nullptr;
  std::optional<std::size_t> charted_frame_;
  Job job_;
};

}  // namespace rollscope::ui
