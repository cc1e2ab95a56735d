#include "ui/document/part_button.h"

#include <QContextMenuEvent>
#include <QKeyEvent>
#include <QMenu>
#include <utility>

#include "ui/document/scope_actions.h"

namespace rollscope::ui {

PartButton::PartButton(Document& document, Scope part) : document_(document), part_(std::move(part)) {
  setCursor(Qt::PointingHandCursor);
  setAttribute(Qt::WA_Hover);
}

void PartButton::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click() : QAbstractButton::keyPressEvent(event);
}

void PartButton::contextMenuEvent(QContextMenuEvent* event) {
  if (part_.isWhole()) {
    return;
  }
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Show its events", this, [this] { showEventsOf(document_, part_); });
  addScopeActions(*menu, document_, {part_});
  menu->popup(event->globalPos());
}

}  // namespace rollscope::ui
