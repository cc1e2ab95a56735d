#include "ui/shell/capture_page.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "ui/shell/desk.h"
#include "ui/shell/details_panel.h"
#include "ui/shell/frame_strip.h"
#include "ui/shell/pane_list.h"
#include "ui/shell/pane_types.h"
#include "ui/shell/scope_bar.h"
#include "ui/shell/search_box.h"
#include "ui/shell/status_line.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kDetailsWidthKey = "detailsWidth";
constexpr int kDefaultDetailsWidth = 300;

}  // namespace

CapturePage::CapturePage(Source source) : document_(std::move(source)), desks_(paneTypes().size()) {
  setAccessibleName(document_.source().title());
  waiting_ = new EmptyState;
  retry_ = makeButton({}, ButtonStyle::kPlain, [this] {
    document_.state() == Document::State::kLoading ? document_.stopLoading() : document_.reload();
  });
  waiting_->actions()->addWidget(retry_);

  stages_ = new QStackedWidget;
  stages_->addWidget(waiting_);
  stages_->addWidget(makeBody());
  QVBoxLayout* column = makeFlushColumn(this);

  column->addWidget(stages_, 1);
  column->addWidget(new StatusLine(document_));

  // Following a finding changes the selection and then the pane: one step back undoes both.
  visit_timer_.setSingleShot(true);
  connect(&visit_timer_, &QTimer::timeout, this, &CapturePage::recordVisit);
  connect(&document_, &Document::selectionChanged, &visit_timer_, qOverload<>(&QTimer::start));
  connect(&document_, &Document::paneRequested, this, &CapturePage::showRequestedPane);
  connect(&document_, &Document::stateChanged, this, &CapturePage::showState);
  // Connected before any pane is made, so a pane steps aside before it could hear of a snapshot that cannot fill it.
  connect(&document_, &Document::changed, this, [this] {
    history_.forgetDetails();
    showState();
    visit_timer_.start();
  });
  connect(list_, &PaneList::chosen, this, &CapturePage::showPane);
  recordVisit();
  showState();
}

// The widgets refer to the document, so they must go first.
CapturePage::~CapturePage() { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

QWidget* CapturePage::makeNavigation() {
  back_ = makeIconButton(Glyph::kBack, "Back", [this] { step(false); });
  forward_ = makeIconButton(Glyph::kForward, "Forward", [this] { step(true); });
  title_ = makeLabel({}, TextStyle::kStrong);

  layout_button_ = makeIconButton(Glyph::kSplit, "Dock another pane (Ctrl+K)", [] {});
  layout_button_->setShortcut(QKeySequence("Ctrl+K"));
  layout_button_->setPopupMode(QToolButton::InstantPopup);
  layout_button_->setMenu(new QMenu(layout_button_));
  connect(layout_button_->menu(), &QMenu::aboutToShow, this, [this, menu = layout_button_->menu()] {
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu->clear();
    desk()->fillMenu(*menu);
  });
  search_ = new SearchBox(document_);
  details_button_ = makeIconButton(Glyph::kSidePanel, "Show or hide the details", [this] { emit detailsToggled(); });
  auto* bar = new PaneBar({{makeTightRow({back_, forward_})},
                           {title_},
                           {new ScopeBar(document_), 1},
                           {search_},
                           {makeTightRow({layout_button_, details_button_})}});
  bar->row()->setContentsMargins(6, 3, 8, 3);
  return bar;
}

QWidget* CapturePage::makeBody() {
  frame_bar_ = makeFrameBar(document_);
  pane_stack_ = new QStackedWidget;
  // A wide pane that is out of sight must not hold the window open.
  pane_stack_->setMinimumSize(360, 200);
  details_ = new DetailsPanel(document_);
  splitter_ = makeSplitter(Qt::Horizontal, {pane_stack_, details_});
  splitter_->setStretchFactor(0, 1);
  details_width_ = QSettings().value(kDetailsWidthKey, kDefaultDetailsWidth).toInt();
  connect(splitter_, &QSplitter::splitterMoved, this,
          [this] { QSettings().setValue(kDetailsWidthKey, details_width_ = details_->width()); });
  view_ = makeStack(frame_bar_, splitter_);
  list_ = new PaneList;
  return makeTightRow({list_, makeStack(makeNavigation(), view_)});
}

QWidget& CapturePage::view() const { return document_.hasSnapshot() ? *view_ : *waiting_; }

void CapturePage::showPane(int index) {
  current_ = index;
  bringUpPane();
  if (!list_->hasFocus()) {
    focusPane();
  }
  visit_timer_.start();
}

void CapturePage::focusPane() {
  if (QWidget* pane = pane_stack_->currentWidget()) {
    pane->setFocus();
  }
}

// For a pane that the snapshot cannot fill.
QWidget* CapturePage::makeStandIn() {
  const Snapshot& snapshot = document_.snapshot();
  const PaneType& type = paneTypes()[current_];
  if (!type.fits(snapshot.whole())) {
    return makeAbsentPanesPage(snapshot.whole(), current_);
  }
  auto* page = new EmptyState(type.lackIn(snapshot)->lack, "That is for " + toQString(snapshot.scope.text()) + '.');
  page->actions()->addWidget(
      makeButton("Show the whole capture", ButtonStyle::kPlain, [this] { document_.setScope({}); }));
  return page;
}

void CapturePage::bringUpPane() {
  if (!document_.hasSnapshot()) {
    return;
  }
  const PaneType& type = paneTypes()[current_];
  const bool filled = type.fits(document_.snapshot());
  QWidget* const stale = std::exchange(absent_, filled ? nullptr : makeStandIn());
  if (!filled) {
    pane_stack_->addWidget(absent_);
  } else if (desks_[current_] == nullptr) {
    desks_[current_] = new Desk(document_, current_);
    connect(desks_[current_], &Desk::rearranged, this, &CapturePage::arrange);
    pane_stack_->addWidget(desks_[current_]);
  } else {
    desks_[current_]->refresh();
  }
  const bool listed = filled || type.fits(document_.snapshot().whole());
  title_->setText(listed ? type.title : "Absent panes");
  title_->setToolTip(listed ? type.help : "The panes that this capture cannot fill, and the recordings that would");
  list_->showPanes(document_.snapshot().whole(), current_);
  arrange();
  pane_stack_->setCurrentWidget(filled ? desks_[current_] : absent_);
  delete stale;
}

void CapturePage::showRequestedPane(const QString& id) {
  if (!id.isEmpty()) {
    showPane(std::max(paneIndex(id), 0));
  } else if (desk() == nullptr || !desk()->shows(&PaneType::shows_events)) {
    const std::vector<PaneType>& types = paneTypes();
    const auto best = std::find_if(types.begin(), types.end(), [&](const PaneType& type) {
      return type.shows_events && type.fits(document_.snapshot());
    });
    showPane(best == types.end() ? paneIndex("events") : static_cast<int>(best - types.begin()));
  }
}

void CapturePage::showState() {
  const bool first_sight = document_.hasSnapshot() && stages_->currentWidget() == waiting_;
  bringUpPane();
  stages_->setCurrentIndex(document_.hasSnapshot() ? 1 : 0);
  if (first_sight && isVisible()) {
    focusPane();
  }
  retry_->setText(document_.state() == Document::State::kLoading ? "Cancel" : "Try again");
  if (document_.state() == Document::State::kFailed) {
    waiting_->setText("This capture could not be opened", document_.error());
  } else if (document_.state() == Document::State::kStopped) {
    waiting_->setText("Loading was cancelled", document_.source().title());
  } else {
    waiting_->setText("Opening…", document_.source().title());
  }
}

void CapturePage::resizeEvent(QResizeEvent* /*event*/) { arrange(); }

// Esc leads from the search field, a filter or the details back to the pane.
void CapturePage::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    focusPane();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void CapturePage::arrange() {
  const Desk* front = desk();
  layout_button_->setEnabled(front != nullptr);
  frame_bar_->setVisible(front != nullptr && front->shows(&PaneType::frame_strip) &&
                         document_.snapshot().whole_report->frames.size() > 1);
  // In a narrow window the details give way before the pane's controls do.
  const int room = width() - list_->width() - splitter_->handleWidth();
  const int spare =
      front != nullptr && front->shows(&PaneType::details_panel) ? room - front->minimumSizeHint().width() : 0;
  const int details_width = std::min(details_width_, spare);
  details_button_->setEnabled(spare >= details_->minimumWidth());
  details_->setVisible(details_button_->isEnabled() && details_wanted_);
  splitter_->setSizes({room - details_width, details_width});
}

void CapturePage::setDetailsWanted(bool wanted) {
  details_wanted_ = wanted;
  arrange();
}

void CapturePage::recordVisit() {
  visit_timer_.stop();
  // A place is reached only once its scope is analysed.
  if (document_.snapshot().scope == document_.scope()) {
    history_.visit({currentPane(), document_.selection(), document_.scope()});
  }
  back_->setEnabled(canStep(false));
  forward_->setEnabled(canStep(true));
}

void CapturePage::step(bool forward) {
  recordVisit();
  if (canStep(forward)) {
    const History::Place place = history_.step(forward);
    document_.setScope(place.scope, place.selection);
    showPane(place.pane);
    recordVisit();
  }
}

}  // namespace rollscope::ui
