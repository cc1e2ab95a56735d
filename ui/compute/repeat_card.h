#pragma once

#include "core/compute/frame_timeline.h"
#include "ui/theme/chart_view.h"
#include "ui/theme/widgets.h"

namespace rollscope::ui {

// One fold: its grid, and a histogram of how long each round took.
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
