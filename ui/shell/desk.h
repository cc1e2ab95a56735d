// A pane, and the panes that the user has docked around it. Each pane has a layout of its own, kept between runs.
#pragma once

#include <QMainWindow>
#include <vector>

#include "ui/shell/pane_types.h"

class QDockWidget;
class QMenu;

namespace rollscope::ui {

// Panes are told by their place in paneTypes().
class Desk : public QMainWindow {
  Q_OBJECT

 public:
  // The document's snapshot must be able to fill `pane`.
  Desk(Document& document, int pane);

  // Hides the docked panes that the snapshot cannot fill. Call it before they hear of that snapshot.
  void refresh();
  // Whether any pane in sight has this trait.
  bool shows(bool PaneType::*trait) const;
  // With the ways to dock a pane, and to reset the layout.
  void fillMenu(QMenu& menu);

 signals:
  void rearranged();

 protected:
  bool event(QEvent* event) override;

 private:
  struct Docked {
    int pane = 0;
    QDockWidget* dock = nullptr;
  };

  QString settingsKey(const char* name) const;
  void loadLayout();
  void saveLayout();
  void addDock(int pane, Qt::DockWidgetArea area);
  void removeDock(int pane);
  void shareRoom();

  Document& document_;
  int pane_;
  std::vector<Docked> docked_;
  bool room_shared_ = false;
};

}  // namespace rollscope::ui
