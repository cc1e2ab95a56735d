// The context state in force at the selected draw, by API state.
#pragma once

#include "ui/document/pane.h"

class QLabel;

namespace rollscope::ui {

class SegmentedControl;
class TableWidget;

class StatePane : public Pane {
 public:
  explicit StatePane(Document& document);

 protected:
  void rebuild() override {}
  void showSelection(bool reveal) override;

 private:
  void stepDraw(int direction);

  QLabel* caption_;
  SegmentedControl* which_;
  TableWidget* table_;
  EventIndex draw_ = 0;
};

}  // namespace rollscope::ui
