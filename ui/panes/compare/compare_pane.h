// Two captures, two frames or two GPUs: what changed, and both timelines on one axis.
#pragma once

#include "core/analysis/compare/diff.h"
#include "ui/document/pane.h"

class QLabel;

namespace rollscope::ui {

class SegmentedControl;
class SidePicker;
class TableWidget;
class TimelinePair;

class ComparePane : public Pane {
  Q_OBJECT

 public:
  explicit ComparePane(Document& document);

 protected:
  void rebuild() override;
  void showEvent(QShowEvent* event) override;

 private:
  void catchUpWithOthers();
  void compareSides();
  void showDiff(const Diff& diff);
  void fillTable();

  SidePicker* before_;
  SidePicker* after_;
  QLabel* outcome_;
  QLabel* detail_;
  SegmentedControl* topic_;
  TableWidget* table_;
  TimelinePair* pair_;
  Diff diff_;
  Job job_;
};

}  // namespace rollscope::ui
