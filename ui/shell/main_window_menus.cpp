#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QSettings>
#include <QTabBar>
#include <string_view>
#include <vector>

#include "ui/document/titles.h"
#include "ui/shell/capture_page.h"
#include "ui/shell/export_dialog.h"
#include "ui/shell/go_actions.h"
#include "ui/shell/help_dialogs.h"
#include "ui/shell/main_window.h"
#include "ui/shell/model_dialog.h"
#include "ui/shell/pane_types.h"
#include "ui/shell/search_box.h"
#include "ui/shell/start/recent_files.h"
#include "ui/theme/theme.h"

namespace rollscope::ui {
namespace {

constexpr const char* kThemeKey = "theme";

// In the order of ThemeChoice.
QStringList themeOptions() { return {"Follow the &system", "&Light", "&Dark"}; }

// A choice is stored as the last word of its option, such as "system" or "cycles".
QString storedName(QString option) { return option.remove('&').section(' ', -1).toLower(); }

int storedIndex(const QStringList& options, const char* key) {
  const QString stored = QSettings().value(key).toString();
  const auto found =
      std::find_if(options.begin(), options.end(), [&](const QString& option) { return storedName(option) == stored; });
  return found == options.end() ? 0 : static_cast<int>(found - options.begin());
}

int chosenIndex(const QActionGroup& group) { return static_cast<int>(group.actions().indexOf(group.checkedAction())); }

}  // namespace

ThemeChoice savedThemeChoice() { return static_cast<ThemeChoice>(storedIndex(themeOptions(), kThemeKey)); }

QAction* MainWindow::addPageAction(QMenu& menu, const QString& text, const QKeySequence& keys,
                                   const std::function<void(CapturePage&)>& act) {
  page_actions_ << menu.addAction(text, keys, this, [this, act] { act(*currentPage()); });
  return page_actions_.last();
}

QAction* MainWindow::addSwitch(QMenu& menu, const QString& text, const char* key) {
  QAction* action = menu.addAction(text);
  action->setCheckable(true);
  action->setChecked(QSettings().value(key, true).toBool());
  connect(action, &QAction::toggled, this, [this, key](bool on) { storeChoice(key, on); });
  return action;
}

QActionGroup* MainWindow::addChoice(QMenu& menu, const QStringList& options, const char* key) {
  auto* group = new QActionGroup(this);
  for (const QString& option : options) {
    group->addAction(menu.addAction(option))->setCheckable(true);
  }
  group->actions().at(storedIndex(options, key))->setChecked(true);
  connect(group, &QActionGroup::triggered, this,
          [this, key](const QAction* action) { storeChoice(key, storedName(action->text())); });
  return group;
}

void MainWindow::storeChoice(const char* key, const QVariant& value) {
  QSettings().setValue(key, value);
  for (CapturePage* page : pages()) {
    applyChoices(*page);
  }
}

void MainWindow::applyChoices(CapturePage& page) const {
  page.setDetailsWanted(details_->isChecked());
  page.document().setTimeUnit(static_cast<timeline::TimeUnit>(chosenIndex(*units_)));
}

void MainWindow::addFileMenu() {
  QMenu& menu = *menus_->addMenu("&File");
  menu.addAction("&Open…", QKeySequence::Open, this, &MainWindow::browse);
  menu.addAction("Open a &folder of traces…", this, &MainWindow::browseFolder);
  QMenu* recent = menu.addMenu("Open recen&t");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
  menu.addAction("&Record a program…", QKeySequence("Ctrl+R"), this, &MainWindow::record);
  menu.addSeparator();
  addPageAction(menu, "Re&load", QKeySequence("F5"), [](CapturePage& page) { page.document().reload(); });
  auto_reload_ = addSwitch(menu, "Reload &when the file changes", "autoReload");
  menu.addSeparator();
  addPageAction(menu, "&Export…", QKeySequence("Ctrl+E"), [](CapturePage& page) {
    if (page.document().hasSnapshot()) {
      (new ExportDialog(page.document(), &page))->open();
    }
  });
  addPageAction(menu, "&Save the view as a picture…", QKeySequence::Save, [this](CapturePage&) { savePicture(); });
  addPageAction(menu, "Copy the view as a &picture", QKeySequence("Ctrl+Shift+C"),
                [](CapturePage& page) { QApplication::clipboard()->setPixmap(page.view().grab()); });
  menu.addSeparator();
  addPageAction(menu, "&Close the capture", QKeySequence("Ctrl+W"), [this](CapturePage& page) { closePage(&page); });
  menu.addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::fillRecentMenu(QMenu& menu) {
  menu.clear();
  std::vector<Source> recent;
  for (const QStringList& paths : recentCaptures()) {
    recent.push_back({paths});
  }
  for (const Source& source : recent) {
    menu.addAction(titleAmong(source, recent).replace('&', "&&"), this, [this, source] { open(source); });
  }
  const bool any = !menu.isEmpty();
  menu.addSeparator();
  menu.addAction("Clear this list", this, forgetRecentCaptures)->setEnabled(any);
}

void MainWindow::addViewMenu() {
  QMenu& menu = *menus_->addMenu("&View");
  for (int index = 0; index < static_cast<int>(paneTypes().size()); ++index) {
    if (index > 0 && std::string_view(paneTypes()[index].group) != paneTypes()[index - 1].group) {
      menu.addSeparator();
    }
    addPageAction(menu, paneTypes()[index].title, index < 10 ? QString("Ctrl+%1").arg((index + 1) % 10) : QString(),
                  [index](CapturePage& page) { page.showPane(index); });
  }
  menu.addSeparator();
  details_ = addSwitch(menu, "&Details panel", "detailsPanel");
  details_->setShortcut(QKeySequence("Ctrl+D"));

  QMenu& units = *menu.addMenu("Time &units");
  units_ = addChoice(units, {"&Automatic", "&Cycles", "&Nanoseconds", "M&icroseconds", "&Milliseconds"}, "timeUnit");
  units.addSeparator();
  units.addAction("Next time unit", QKeySequence("Ctrl+T"), this,
                  [this] { units_->actions()[(chosenIndex(*units_) + 1) % units_->actions().size()]->trigger(); });

  QActionGroup* themes = addChoice(*menu.addMenu("&Theme"), themeOptions(), kThemeKey);
  connect(themes, &QActionGroup::triggered, this,
          [themes] { applyTheme(static_cast<ThemeChoice>(chosenIndex(*themes))); });
  menu.addAction("&Full screen", QKeySequence("F11"), this,
                 [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
  menu.addSeparator();
  addPageAction(menu, "&Model settings…", QKeySequence("Ctrl+,"),
                [](CapturePage& page) { showModelDialog(page.document(), &page); });
}

void MainWindow::addGoMenu() {
  QMenu& menu = *menus_->addMenu("&Go");
  addPageAction(menu, "&Back", QKeySequence("Alt+Left"), [](CapturePage& page) { page.step(false); });
  addPageAction(menu, "&Forward", QKeySequence("Alt+Right"), [](CapturePage& page) { page.step(true); });
  menu.addSeparator();
  addPageAction(menu, "&Search", QKeySequence::Find, [](CapturePage& page) { page.search().focusField(); });
  addPageAction(menu, "&Next match", QKeySequence("F3"), [](CapturePage& page) { page.search().goToMatch(true); });
  addPageAction(menu, "&Previous match", QKeySequence("Shift+F3"),
                [](CapturePage& page) { page.search().goToMatch(false); });
  addPageAction(menu, "&List the matches", QKeySequence("Ctrl+Shift+F"),
                [](CapturePage& page) { page.search().listMatches(); });
  menu.addSeparator();
  addPageAction(menu, "Next &event", QKeySequence(Qt::Key_Period),
                [](CapturePage& page) { stepEvent(page.document(), true); });
  addPageAction(menu, "Previous e&vent", QKeySequence(Qt::Key_Comma),
                [](CapturePage& page) { stepEvent(page.document(), false); });
  QMenu& marks = *menu.addMenu("B&ookmarks");
  addPageAction(marks, "&Bookmark the event", QKeySequence("Ctrl+B"),
                [](CapturePage& page) { toggleBookmark(page.document()); });
  addPageAction(marks, "&Next bookmark", QKeySequence("F2"),
                [](CapturePage& page) { stepBookmark(page.document(), true); });
  addPageAction(marks, "&Previous bookmark", QKeySequence("Shift+F2"),
                [](CapturePage& page) { stepBookmark(page.document(), false); });
  marks.addSeparator();
  connect(&marks, &QMenu::aboutToShow, this, [this, &marks, fixed = marks.actions().size()] {
    qDeleteAll(marks.actions().mid(fixed));
    if (CapturePage* page = currentPage()) {
      addBookmarks(marks, page->document());
    }
  });
  menu.addSeparator();
  addPageAction(menu, "Fra&me…", QKeySequence("Ctrl+J"),
                [](CapturePage& page) { askForFrame(page.document(), &page); });
  addPageAction(menu, "Next f&rame", QKeySequence("]"), [](CapturePage& page) { page.document().stepFrame(1); });
  addPageAction(menu, "Previous fr&ame", QKeySequence("["), [](CapturePage& page) { page.document().stepFrame(-1); });
  addPageAction(menu, "&Worst frame", QKeySequence("Ctrl+G"),
                [](CapturePage& page) { page.document().selectWorstFrame(); });
  menu.addSeparator();
  const auto turn = [this](int step) {
    tabs_->setCurrentIndex((tabs_->currentIndex() + tabs_->count() + step) % tabs_->count());
  };
  menu.addAction("Next &capture", QKeySequence("Ctrl+Tab"), this, [turn] { turn(1); });
  menu.addAction("Previous capt&ure", QKeySequence("Ctrl+Shift+Tab"), this, [turn] { turn(-1); });
  menu.addAction("S&tart page", QKeySequence("Alt+Home"), this, [this] { tabs_->setCurrentIndex(0); });
}

void MainWindow::addHelpMenu() {
  QMenu& menu = *menus_->addMenu("&Help");
  menu.addAction("&Manual", QKeySequence("Shift+F1"), this, &MainWindow::showManual);
  menu.addAction("&Keyboard shortcuts", QKeySequence("F1"), this, [this] { showShortcutSheet(*menus_, this); });
  menu.addAction("&Glossary", this, [this] { showGlossary(this); });
  menu.addAction("&About Rollscope", this, [this] { showAbout(this); });
}

}  // namespace rollscope::ui
