// The causes of rolls above, and the draws behind the chosen cause below.
#pragma once

#include "ui/document/pane.h"

class QLabel;

namespace rollscope::ui {

class SegmentedControl;
class TableWidget;

class RollsPane : public Pane {
 public:
  explicit RollsPane(Document& document);

 protected:
  void rebuild() override;
  bool showsAllBlocks() const override { return true; }
  void showSelection(bool reveal) override;

 private:
  void chooseCause();
  void listDraws();

  QLabel* summary_;
  SegmentedControl* grouping_;
  TableWidget* causes_;
  QLabel* caption_;
  SegmentedControl* role_;
  TableWidget* draws_;
  Snapshot listed_;  // what the causes are of
  QString chosen_;
};

}  // namespace rollscope::ui
