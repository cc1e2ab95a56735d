// The window: its menus, the start page and a tab for each open capture.
#pragma once

#include <QMainWindow>

#include "ui/document/document.h"

class QActionGroup;
class QMenu;
class QMenuBar;
class QStackedWidget;
class QTabBar;

namespace rollscope::ui {

class CapturePage;
class Manual;
class RecordDialog;

// As last chosen in the View menu.
ThemeChoice savedThemeChoice();

// The menus are in main_window_menus.cpp.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  // Thread traces among the paths open as one capture, and each other file as its own.
  void openAll(const Source& sources);
  // Brings it to the front if it is open already.
  CapturePage& open(Source source);
  // Null on the start page.
  CapturePage* currentPage() const;

  // The size and place from the last run.
  void restoreLayout();
  // Opens what was open at the end of the last run.
  void restoreSession();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  bool focusNextPrevChild(bool next) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  QWidget* makeTopBar();
  std::vector<CapturePage*> pages() const;
  void showCurrentTab();
  void showManual();
  void closePage(CapturePage* page);
  void browse();
  void browseFolder();
  void record();
  void savePicture();

  void addFileMenu();
  void addViewMenu();
  void addGoMenu();
  void addHelpMenu();
  void fillRecentMenu(QMenu& menu);
  // An action that needs an open capture.
  QAction* addPageAction(QMenu& menu, const QString& text, const QKeySequence& keys,
                         const std::function<void(CapturePage&)>& act);
  // Checkable actions whose state is kept between runs, under `key`.
  QAction* addSwitch(QMenu& menu, const QString& text, const char* key);
  QActionGroup* addChoice(QMenu& menu, const QStringList& options, const char* key);
  void storeChoice(const char* key, const QVariant& value);
  void applyChoices(CapturePage& page) const;

  QMenuBar* menus_;
  QTabBar* tabs_;
  QStackedWidget* stack_;
  QList<QAction*> page_actions_;
  QAction* details_ = nullptr;
  QAction* auto_reload_ = nullptr;
  QActionGroup* units_ = nullptr;
  RecordDialog* record_dialog_ = nullptr;
  Manual* manual_ = nullptr;
};

}  // namespace rollscope::ui
