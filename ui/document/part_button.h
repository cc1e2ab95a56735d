// A drawn button that stands for a part of the capture, such as a label or a pass, and has that part's context menu.
#pragma once

#include <QAbstractButton>

#include "ui/document/document.h"

namespace rollscope::ui {

class PartButton : public QAbstractButton {
 protected:
  // With a `part` that is the whole, it has no menu.
  PartButton(Document& document, Scope part);

  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  Document& document_;
  Scope part_;
};

}  // namespace rollscope::ui
