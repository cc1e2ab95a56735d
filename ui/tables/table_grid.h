// The lines of a TableModel on screen: widths that fit, and branches that fold.
#pragma once

#include <QTableView>
#include <vector>

#include "ui/tables/table_model.h"

namespace rollscope::ui {

class TableGrid : public QTableView {
 public:
  TableGrid();

  TableModel& table() const { return *model_; }
  // Figures get the width that they need, and texts share the rest, until the user drags an edge.
  void measureColumns();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fitColumns();

  TableModel* model_;
  QStringList titles_;
  std::vector<int> wanted_widths_;
  bool user_sized_ = false;
};

}  // namespace rollscope::ui
