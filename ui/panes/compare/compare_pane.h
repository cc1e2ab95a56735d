// Two captures, two frames or two GPUs: what changed, and both timelines on one axis.
#pragma once

#include "core/analysis/compare/diff.h"
#include "ui/document/pane.h"

class QComboBox;
class QLabel;

namespace rollscope::ui {

class SidePicker;
class TableWidget;
class TimelinePair;

class ComparePane : public Pane {
  Q_OBJECT

 public:
  explicit ComparePane(Document& document);

 protected:
  void rebuild() override;
  // Its bars are those of any capture.
  void addSelectionActions(QMenu& /*menu*/) override {}
  void showEvent(QShowEvent* event) override;

 private:
  void catchUpWithOthers();
  void compareSides();
  void showDiff(const Diff& diff);
  void fillTable();
  void leadFromBars(std::size_t side);

  SidePicker* before_;
  SidePicker* after_;
  QLabel* outcome_;
  QLabel* confidence_;
  QLabel* detail_;
  QComboBox* topic_;
  TableWidget* table_;
  TimelinePair* pair_;
  std::vector<Table> tables_;
  QString wanted_topic_;
  Job job_;
};

}  // namespace rollscope::ui
