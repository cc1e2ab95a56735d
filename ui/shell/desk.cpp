#include "ui/shell/desk.h"

#include <QDockWidget>
#include <QEvent>
#include <QHBoxLayout>
#include <QMenu>
#include <QSettings>
#include <QTimer>
#include <QToolButton>
#include <algorithm>

#include "ui/theme/icons.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

Pane* makePane(Document& document, const PaneType& type) {
  Pane* pane = type.create(document);
  pane->setAccessibleName(type.title);
  restoreChoices(*pane, type.id);
  return pane;
}

}  // namespace

Desk::Desk(Document& document, int pane) : document_(document), pane_(pane) {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setCentralWidget(makePane(document, paneTypes()[pane]));
  setFocusProxy(centralWidget());
  loadLayout();
}

QString Desk::settingsKey(const char* name) const { return QString("layout/%1/%2").arg(paneTypes()[pane_].id, name); }

void Desk::loadLayout() {
  const QSettings settings;
  const QString usual = paneTypes()[pane_].docks_timeline ? "timeline" : "";
  for (const QString& id : settings.value(settingsKey("docked"), usual).toString().split(' ')) {
    if (const int pane = paneIndex(id); pane >= 0 && pane != pane_) {
      addDock(pane, Qt::TopDockWidgetArea);
    }
  }
  room_shared_ = restoreState(QByteArray::fromBase64(settings.value(settingsKey("state")).toString().toLatin1()));
  refresh();
}

void Desk::saveLayout() {
  QStringList ids;
  for (const Docked& docked : docked_) {
    ids << paneTypes()[docked.pane].id;
  }
  QSettings settings;
  settings.setValue(settingsKey("docked"), ids.join(' '));
  settings.setValue(settingsKey("state"), QString::fromLatin1(saveState().toBase64()));
  emit rearranged();
}

void Desk::addDock(int pane, Qt::DockWidgetArea area) {
  removeDock(pane);
  auto* dock = new QDockWidget;
  dock->setObjectName(paneTypes()[pane].id);
  dock->setFeatures(QDockWidget::DockWidgetMovable);
  const QString title = paneTypes()[pane].title;
  QToolButton* close = makeCloseButton("Close the docked " + title, [this, pane] {
    removeDock(pane);
    saveLayout();
    setFocus();
  });
  auto* bar = new PaneBar({{makeLabel(title, TextStyle::kMuted), 1}, {close}});
  bar->row()->setContentsMargins(12, 1, 8, 1);
  dock->setTitleBarWidget(bar);
  addDockWidget(area, dock);
  docked_.push_back({.pane = pane, .dock = dock});
  // The user dragged it there. Qt also says so of a layout that is restored.
  connect(dock, &QDockWidget::dockLocationChanged, this, [this, dock] {
    if (dock->isVisible()) {
      QTimer::singleShot(0, this, &Desk::saveLayout);
    }
  });
}

void Desk::removeDock(int pane) {
  const auto found =
      std::find_if(docked_.begin(), docked_.end(), [&](const Docked& each) { return each.pane == pane; });
  if (found != docked_.end()) {
    found->dock->setObjectName({});
    removeDockWidget(found->dock);
    found->dock->deleteLater();
    docked_.erase(found);
  }
}

void Desk::refresh() {
  for (const Docked& docked : docked_) {
    const PaneType& type = paneTypes()[docked.pane];
    const bool filled = type.fits(document_.snapshot());
    if (filled && docked.dock->widget() == nullptr) {
      docked.dock->setWidget(makePane(document_, type));
    }
    docked.dock->setVisible(filled);
  }
}

bool Desk::shows(bool PaneType::*trait) const {
  return paneTypes()[pane_].*trait || std::any_of(docked_.begin(), docked_.end(), [&](const Docked& docked) {
           return !docked.dock->isHidden() && paneTypes()[docked.pane].*trait;
         });
}

void Desk::shareRoom() {
  room_shared_ = true;
  for (const Docked& docked : docked_) {
    const Qt::DockWidgetArea area = dockWidgetArea(docked.dock);
    const bool beside = area == Qt::LeftDockWidgetArea || area == Qt::RightDockWidgetArea;
    const int percent = paneTypes()[docked.pane].shows_events ? 56 : 44;
    resizeDocks({docked.dock}, {(beside ? width() : height()) * percent / 100}, beside ? Qt::Horizontal : Qt::Vertical);
  }
}

void Desk::fillMenu(QMenu& menu) {
  for (const auto& [title, side] :
       {std::pair("Dock &below", Qt::BottomDockWidgetArea), std::pair("Dock be&side", Qt::RightDockWidgetArea),
        std::pair("Dock &above", Qt::TopDockWidgetArea)}) {
    QMenu* panes = menu.addMenu(title);
    for (int pane = 0; pane < std::ssize(paneTypes()); ++pane) {
      if (pane != pane_ && paneTypes()[pane].fits(document_.snapshot())) {
        panes->addAction(paneTypes()[pane].title, this, [this, pane, area = side] {
          addDock(pane, area);
          refresh();
          shareRoom();
          QTimer::singleShot(0, this, &Desk::saveLayout);
        });
      }
    }
  }
  menu.addSeparator();
  menu.addAction("&Reset this layout", this, [this] {
    while (!docked_.empty()) {
      removeDock(docked_.back().pane);
    }
    QSettings().remove(settingsKey("docked"));
    QSettings().remove(settingsKey("state"));
    loadLayout();
    shareRoom();
    emit rearranged();
  });
}

bool Desk::event(QEvent* event) {
  const bool handled = QMainWindow::event(event);
  if (event->type() == QEvent::Show && !room_shared_) {
    QTimer::singleShot(0, this, &Desk::shareRoom);
  } else if (event->type() == QEvent::MouseButtonRelease && !docked_.empty() && event->isAccepted()) {
    saveLayout();  // a separator was dragged
  }
  return handled;
}

}  // namespace rollscope::ui
