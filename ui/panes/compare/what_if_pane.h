// What dropping redundant writes or sorting by state would save, with the frame before and after.
#pragma once

#include "ui/document/pane.h"

class QLabel;

namespace rollscope::ui {

class SegmentedControl;
class TimelinePair;

class WhatIfPane : public Pane {
  Q_OBJECT

 public:
  explicit WhatIfPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  void showScenario();
  void describe(const WhatIf& what_if, bool sorting);

  SegmentedControl* scenario_;

  QLabel* saving_;
  QLabel* advice_;
  TimelinePair* pair_;
  bool user_chose_ = false;
  std::optional<std::size_t> shown_frame_;
  Job job_;
};

}  // namespace rollscope::ui
