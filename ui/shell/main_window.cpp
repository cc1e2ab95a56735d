#include "ui/shell/main_window.h"

#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>

#include "core/load/inputs.h"
#include "ui/document/save_file.h"
#include "ui/document/titles.h"
#include "ui/shell/capture_page.h"
#include "ui/shell/file_watch.h"
#include "ui/shell/manual.h"
#include "ui/shell/pane_types.h"
#include "ui/shell/record/record_dialog.h"
#include "ui/shell/session.h"
#include "ui/shell/start/recent_files.h"
#include "ui/shell/start/start_page.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kGeometryKey = "geometry";
constexpr const char* kFolderKey = "lastFolder";

QStringList droppedFiles(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) {
      paths << url.toLocalFile();
    }
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow() : menus_(new QMenuBar), tabs_(new QTabBar), stack_(new QStackedWidget) {
  setWindowIcon(makeIcon(Glyph::kLogo));
  setAcceptDrops(true);
  auto* start = new StartPage;
  connect(start, &StartPage::browseRequested, this, &MainWindow::browse);
  connect(start, &StartPage::recordRequested, this, &MainWindow::record);
  connect(start, &StartPage::openRequested, this, [this](const QStringList& paths) { open({paths}); });
  stack_->addWidget(start);
  setMenuWidget(makeTopBar());
  setCentralWidget(stack_);
  addFileMenu();
  addViewMenu();
  addGoMenu();
  addHelpMenu();
  connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::showCurrentTab);
  showCurrentTab();
}

// Menus and captures share a row, which leaves more of a small screen to the panes.
QWidget* MainWindow::makeTopBar() {
  auto* bar = new PaneBar;
  bar->row()->setContentsMargins(4, 0, 8, 0);
  menus_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

  tabs_->setAccessibleName("Open captures");
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->addTab("Start");
  bar->row()->addWidget(menus_, 0, Qt::AlignVCenter);
  bar->row()->addSpacing(12);
  bar->row()->addWidget(tabs_, 1);
  return bar;
}

void MainWindow::openAll(const Source& sources) {
  Source traces = sources;
  traces.paths.clear();
  for (const QString& path : sources.paths) {
    if (hasTraceName(path.toStdString())) {
      traces.paths << path;
    } else {
      CapturePage* const page = &open({{path}, sources.gpu, sources.frame, sources.code_objects});
      // Each capture in an archive gets a tab in place of the archive's.
      connect(
          &page->document(), &Document::foundSeveral, page,
          [this, page, sources](const QStringList& inner) {
            constexpr qsizetype kMostTabs = 20;
            if (inner.size() <= kMostTabs) {
              for (const QString& each : inner) {
                open({{each}, sources.gpu, sources.frame, sources.code_objects});
              }
              closePage(page);
            }
          },
          Qt::QueuedConnection);
    }
  }
  if (!traces.paths.isEmpty()) {
    open(traces);
  }
}

CapturePage& MainWindow::open(Source source) {
  for (QString& path : source.paths) {
    std::error_code ignored;
    path = pathToQString(std::filesystem::absolute(toPath(path), ignored).lexically_normal());
  }
  for (CapturePage* page : pages()) {
    if (page->document().source() == source) {
      tabs_->setCurrentIndex(stack_->indexOf(page));
      return *page;
    }
  }
  auto* page = new CapturePage(source);
  Document* document = &page->document();
  document->others = [this, page] {
    std::vector<Document*> others;
    for (CapturePage* other : pages()) {
      if (other != page) {
        others.push_back(&other->document());
      }
    }
    return others;
  };
  applyChoices(*page);
  // Compare leads into other captures.
  connect(document, &Document::paneRequested, this, [this, page] { tabs_->setCurrentIndex(stack_->indexOf(page)); });
  connect(page, &CapturePage::detailsToggled, details_, &QAction::trigger);
  connect(
      document, &Document::changed, this, [paths = source.paths] { rememberCapture(paths); }, Qt::SingleShotConnection);
  new FileWatch(
      source.paths,
      [this, document](bool gone) {
        document->setOnDisk(gone ? Document::OnDisk::kGone : Document::OnDisk::kChanged);
        if (!gone && auto_reload_->isChecked()) {
          document->reload();
        }
      },
      page);

  stack_->addWidget(page);
  const int index = tabs_->addTab(QString());
  tabs_->setTabToolTip(index, plainTooltip(source.paths.join('\n')));
  QToolButton* close = makeCloseButton("Close this capture", [this, page] { closePage(page); });
  close->setFocusPolicy(Qt::NoFocus);
  tabs_->setTabButton(index, QTabBar::RightSide, close);
  tabs_->setCurrentIndex(index);
  return *page;
}

std::vector<CapturePage*> MainWindow::pages() const {
  std::vector<CapturePage*> pages;
  for (int index = 1; index < stack_->count(); ++index) {
    pages.push_back(static_cast<CapturePage*>(stack_->widget(index)));
  }
  return pages;
}

CapturePage* MainWindow::currentPage() const { return qobject_cast<CapturePage*>(stack_->currentWidget()); }

void MainWindow::showCurrentTab() {
  stack_->setCurrentIndex(tabs_->currentIndex());
  CapturePage* page = currentPage();
  setWindowTitle(page != nullptr ? titleOf(page->document()) + " – Rollscope" : "Rollscope");
  for (CapturePage* each : pages()) {
    const QString title = fontMetrics().elidedText(titleOf(each->document()), Qt::ElideMiddle, 280);
    tabs_->setTabText(stack_->indexOf(each), QString(title).replace('&', "&&"));
  }
  for (QAction* action : page_actions_) {
    action->setEnabled(page != nullptr);
  }
}

void MainWindow::closePage(CapturePage* page) {
  const int index = stack_->indexOf(page);
  stack_->removeWidget(page);
  tabs_->removeTab(index);
  showCurrentTab();
  page->deleteLater();
}

void MainWindow::browse() {
  const QStringList paths = QFileDialog::getOpenFileNames(
      this, "Open a capture", QSettings().value(kFolderKey).toString(),
      "All files (*);;Captures (*.rscap *.rgp *.att *.pm4 *.zst *.gz *.xz *.zip *.tar *.tgz *.txt *.log)");
  if (!paths.isEmpty()) {
    QSettings().setValue(kFolderKey, QFileInfo(paths.first()).path());
    openAll({paths});
  }
}

void MainWindow::browseFolder() {
  const QString folder = QFileDialog::getExistingDirectory(this, "Open a folder of thread traces",
                                                           QSettings().value(kFolderKey).toString());
  if (!folder.isEmpty()) {
    open({{folder}});
  }
}

// Qt's own Tab stops at a pane, hands on to its focus proxy, and so jumps over the controls before that.
bool MainWindow::focusNextPrevChild(bool next) {
  const auto step = [next](const QWidget* widget) {
    return next ? widget->nextInFocusChain() : widget->previousInFocusChain();
  };
  const QWidget* const from = focusWidget() != nullptr ? focusWidget() : this;
  for (QWidget* widget = step(from); widget != from; widget = step(widget)) {
    if (widget->window() == this && widget->isVisible() && widget->isEnabled() && widget->focusProxy() == nullptr &&
        (widget->focusPolicy() & Qt::TabFocus) != 0) {
      widget->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
      return true;
    }
  }
  return false;
}

void MainWindow::record() {
  // It stays, and with it the last program's output.
  if (record_dialog_ == nullptr) {
    record_dialog_ = new RecordDialog(this);
    connect(record_dialog_, &RecordDialog::recorded, this,
            [this](const QString& path) { open({{path}}).document().reload(); });
  }
  record_dialog_->open();
}

void MainWindow::showManual() {
  manual_ = manual_ != nullptr ? manual_ : new Manual(this);
  manual_->show();
  manual_->raise();
  manual_->activateWindow();
}

void MainWindow::savePicture() {
  CapturePage& page = *currentPage();
  const QString suggestion = QFileInfo(page.document().source().paths.first()).baseName() + ".png";
  if (const QString path = askWhereToSave(this, "Save the view as a picture", suggestion); !path.isEmpty()) {
    warnUnlessSaved(this, writePicture(page.view(), path, openPaths(page.document())));
  }
}

void MainWindow::restoreLayout() {
  if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) {
    resize(QSize(1500, 920).boundedTo(screen()->availableSize() * 0.94));
  }
}

void MainWindow::restoreSession() {
  int front = 0;
  for (const SessionPage& saved : savedSession()) {
    CapturePage& page = open(saved.source);
    page.document().setScope(saved.scope);
    page.showPane(std::max(paneIndex(saved.pane), 0));
    front = saved.in_front ? tabs_->currentIndex() : front;
  }
  tabs_->setCurrentIndex(front);
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
  QSettings().setValue(kGeometryKey, saveGeometry());
  std::vector<SessionPage> session;
  for (CapturePage* page : pages()) {
    const Document& document = page->document();
    session.push_back(
        {document.source(), paneTypes()[page->currentPane()].id, document.scope(), page == currentPage()});
  }
  saveSession(session);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFiles(*event->mimeData()).isEmpty()) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) { openAll({droppedFiles(*event->mimeData())}); }

void MainWindow::mousePressEvent(QMouseEvent* event) {
  if (currentPage() != nullptr && (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton)) {
    currentPage()->step(event->button() == Qt::ForwardButton);
  }
}

}  // namespace rollscope::ui
