// What makes the context roll, the costliest first: API states in their groups, or labels, or pipelines.
#pragma once

#include <QTreeWidget>

#include "core/analysis/rolls/roll_list.h"
#include "ui/document/document.h"

namespace rollscope::ui {

enum class CauseGrouping : std::uint8_t { kState, kLabel, kPipeline };

class CauseTree : public QTreeWidget {
 public:
  CauseTree();

  // Keeps the current row if it is still there, and else picks the costliest.
  void fill(const Document& document, CauseGrouping grouping);
  // Hides the rows whose name, call and registers lack `text`.
  void narrow(const QString& text);
  // The rolls behind the current row.
  std::optional<RollFilter> currentFilter() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void setColumns(const QList<std::pair<QString, QString>>& titles_and_help);
  void fillStates(const Document& document);
  void fillGroups(const Document& document, CauseGrouping grouping);
  void fitColumns();
};

}  // namespace rollscope::ui
