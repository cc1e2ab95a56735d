// The context state in force at the selected draw, by API state.
#pragma once

#include "core/analysis/rolls/draw_state.h"
#include "ui/document/pane.h"

class QLineEdit;
class QTreeWidget;

namespace rollscope::ui {

class ElidedLabel;
class SegmentedControl;

class StatePane : public Pane {
  Q_OBJECT

 public:
  explicit StatePane(Document& document);

 protected:
  void rebuild() override {}
  void showSelection(bool reveal) override;

 private:
  void stepDraw(int direction);
  void fill();

  ElidedLabel* caption_;
  SegmentedControl* scope_;
  QLineEdit* filter_;
  QTreeWidget* tree_;
  EventIndex draw_ = 0;
  std::vector<RegisterDetail> registers_;
  Job job_;
};

}  // namespace rollscope::ui
