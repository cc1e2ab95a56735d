// The causes of rolls above, and the draws behind the chosen cause below.
#pragma once

#include "ui/document/pane.h"

class QLabel;
class QLineEdit;
class QTableView;

namespace rollscope::ui {

class CauseTree;
class RollTableModel;
class SegmentedControl;

class RollsPane : public Pane {
 public:
  explicit RollsPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  QWidget* makeCauses();
  QWidget* makeDraws();
  void fillTree();
  void listDraws();

  QLabel* summary_ = nullptr;
  SegmentedControl* grouping_ = nullptr;
  QLineEdit* filter_ = nullptr;
  CauseTree* tree_ = nullptr;
  QLabel* caption_ = nullptr;
  SegmentedControl* role_ = nullptr;
  RollTableModel* model_ = nullptr;
  QTableView* table_ = nullptr;
  Job job_;
};

}  // namespace rollscope::ui
