// Any table that `rollscope export --table` gives for the capture.
#pragma once

#include <vector>

#include "ui/document/omitted_frames.h"
#include "ui/document/pane.h"

class QComboBox;

namespace rollscope::ui {

class TableWidget;

class TablesPane : public Pane {
 public:
  explicit TablesPane(Document& document);

 protected:
  void rebuild() override;
  bool showsAllBlocks() const override { return isFromBlocks(wanted_.toStdString()); }

 private:
  void offer(const std::vector<TableType>& types);

  QComboBox* choice_;
  TableWidget* table_;
  QString wanted_ = "frames";
  Job job_;
};

}  // namespace rollscope::ui
