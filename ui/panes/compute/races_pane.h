// Each race and fault in a table, over the source of the chosen one and a map of the workgroups that race.
#pragma once

#include <vector>

#include "core/analysis/kernels/race_list.h"
#include "ui/document/pane.h"

class QPlainTextEdit;

namespace rollscope::ui {

class RaceMapView;
class TableWidget;

class RacesPane : public Pane {
  Q_OBJECT

 public:
  explicit RacesPane(Document& document);

 protected:
  void rebuild() override;

 private:
  void showRow();

  TableWidget* table_;
  QPlainTextEdit* source_;
  RaceMapView* map_;
  std::vector<races::RaceRow> rows_;
  Job job_;
};

}  // namespace rollscope::ui
