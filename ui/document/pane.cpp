#include "ui/document/pane.h"

#include <QMenu>
#include <QStackedLayout>

#include "ui/document/scope_actions.h"
#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

const QObject* innermostPaneOf(const QObject* part) {
  while (part != nullptr && qobject_cast<const Pane*>(part) == nullptr) {
    part = part->parent();
  }
  return part;
}

}  // namespace

Pane::Pane(Document& document) : document_(document), pages_(new QStackedLayout(this)), empty_(new EmptyState) {
  auto* content = new QWidget;
  column_ = makeFlushColumn(content);
  pages_->addWidget(content);
  pages_->addWidget(empty_);
  connect(&document, &Document::changed, this, [this] {
    stale_ = true;
    catchUp();
  });
  connect(&document, &Document::paged, this, [this] { stale_ = stale_ || showsAllBlocks(); });
  connect(&document, &Document::selectionChanged, this, [this](const QObject* origin) {
    must_reveal_ = origin != this;
    catchUp();
  });
}

void Pane::showWaiting(const QString& title) {
  empty_->setText(title, {});
  pages_->setCurrentWidget(empty_);
}

void Pane::showContent() { pages_->setCurrentIndex(0); }

void Pane::showEvent(QShowEvent* /*event*/) { catchUp(); }

void Pane::addSelectionActions(QMenu& menu) {
  menu.addSeparator();
  const Selection& selection = document_.selection();
  if (selection.event) {
    addEventActions(menu, document_, *selection.event);
    return;
  }
  if (!selection.parts.empty()) {
    menu.addAction("Show its events", this, [this, part = selection.parts.back()] { showEventsOf(document_, part); });
  }
  addScopeActions(menu, document_, selection.parts);
}

void Pane::catchUp() {
  if (!isVisible() || !document_.hasSnapshot()) {
    return;
  }
  if (std::exchange(stale_, false)) {
    showContent();
    rebuild();
    for (TimelineView* view : findChildren<TimelineView*>()) {
      view->axis().setUnit(document_.timeUnit());
      if (innermostPaneOf(view) == this) {
        connect(view, &TimelineView::menuOpening, this, &Pane::addSelectionActions, Qt::UniqueConnection);
      }
    }
  }
  showSelection(std::exchange(must_reveal_, false));
}

}  // namespace rollscope::ui
