// The panes that a capture fills, in their groups, and one page on those that it does not.
#pragma once

#include <QListWidget>

#include "ui/document/document.h"

namespace rollscope::ui {

// Panes are told by their place in paneTypes().
class PaneList : public QListWidget {
  Q_OBJECT

 public:
  PaneList();

  // Those that `snapshot` cannot fill share the last row.
  void showPanes(const Snapshot& snapshot, int current);

 signals:
  void chosen(int pane);
};

// Says which recording would fill each pane that has stepped aside, beginning with `wanted`.
QWidget* makeAbsentPanesPage(const Snapshot& snapshot, int wanted);

}  // namespace rollscope::ui
