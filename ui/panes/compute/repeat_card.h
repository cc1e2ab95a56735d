// One fold: its grid, and a histogram of how long each round took.
#pragma once

#include "core/timeline/frame_timeline.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

class RepeatCard : public Card {
 public:
  RepeatCard();

  void showFold(const std::shared_ptr<const Capture>& capture, const compute::Fold& fold);

 private:
  QLabel* title_;
  QLabel* grid_;
  QLabel* times_;
  QLabel* no_spread_;
  ChartView* view_;
};

}  // namespace rollscope::ui
