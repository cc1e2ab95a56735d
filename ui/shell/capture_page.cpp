#include "ui/shell/capture_page.h"

#include <QBoxLayout>
#include <QEvent>
#include <QKeyEvent>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include "ui/shell/details_panel.h"
#include "ui/shell/frame_strip.h"
#include "ui/shell/pane_types.h"
#include "ui/shell/search_box.h"
#include "ui/shell/status_line.h"
#include "ui/theme/icons.h"
#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kDetailsWidthKey = "detailsWidth";
constexpr int kDefaultDetailsWidth = 300;

}  // namespace

CapturePage::CapturePage(Source source) : document_(std::move(source)), panes_(paneTypes().size()) {
  setAccessibleName(document_.source().title());
  waiting_ = new EmptyState;
  retry_ = makeButton({}, ButtonStyle::kPlain, [this] {
    document_.state() == Document::State::kLoading ? document_.stopLoading() : document_.reload();
  });
  waiting_->actions()->addWidget(retry_);
  navigation_ = makeNavigation();
  stages_ = new QStackedWidget;
  stages_->addWidget(waiting_);
  stages_->addWidget(makeBody());
  QVBoxLayout* column = makeFlushColumn(this);
  column->addWidget(navigation_);
  column->addWidget(stages_, 1);
  column->addWidget(new StatusLine(document_));

  // Following a finding changes the selection and then the pane: one step back undoes both.
  visit_timer_.setSingleShot(true);
  connect(&visit_timer_, &QTimer::timeout, this, &CapturePage::recordVisit);
  connect(&document_, &Document::selectionChanged, &visit_timer_, qOverload<>(&QTimer::start));
  connect(&document_, &Document::paneRequested, this, &CapturePage::showRequestedPane);
  connect(&document_, &Document::stateChanged, this, &CapturePage::showState);
  connect(&document_, &Document::changed, this, [this] {
    history_.forgetDetails();
    showState();
  });
  connect(tabs_, &QTabBar::currentChanged, this, &CapturePage::bringUpPane);
  bringUpPane();
  recordVisit();
  showState();
}

// The widgets refer to the document, so they must go first.
CapturePage::~CapturePage() { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

QWidget* CapturePage::makeNavigation() {
  auto* bar = new PaneBar;
  bar->row()->setContentsMargins(6, 0, 8, 0);
  bar->row()->setSpacing(2);
  back_ = makeIconButton(Glyph::kBack, "Back", [this] { step(false); });
  forward_ = makeIconButton(Glyph::kForward, "Forward", [this] { step(true); });
  tabs_ = new QTabBar;
  tabs_->setAccessibleName("Panes");
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  for (const PaneType& type : paneTypes()) {
    tabs_->setTabToolTip(tabs_->addTab(type.title), type.help);
  }
  search_ = new SearchBox(document_);
  details_button_ = makeIconButton(Glyph::kSidePanel, "Show or hide the details", [this] { emit detailsToggled(); });
  bar->row()->addWidget(back_);
  bar->row()->addWidget(forward_);
  bar->row()->addWidget(tabs_, 1);
  bar->row()->addWidget(search_);
  bar->row()->addSpacing(4);
  bar->row()->addWidget(details_button_);
  return bar;
}

QWidget* CapturePage::makeBody() {
  frame_bar_ = makeFrameBar(document_);
  pane_stack_ = new QStackedWidget;
  // A wide pane that is out of sight must not hold the window open.
  pane_stack_->setMinimumSize(360, 200);
  details_ = new DetailsPanel(document_);
  splitter_ = new QSplitter;
  splitter_->setHandleWidth(1);
  splitter_->setChildrenCollapsible(false);
  splitter_->addWidget(pane_stack_);
  splitter_->addWidget(details_);
  splitter_->setStretchFactor(0, 1);
  connect(splitter_, &QSplitter::splitterMoved, this,
          [this] { QSettings().setValue(kDetailsWidthKey, details_->width()); });
  auto* body = new QWidget;
  QVBoxLayout* column = makeFlushColumn(body);
  column->addWidget(frame_bar_);
  column->addWidget(splitter_, 1);
  return body;
}

QWidget& CapturePage::view() const { return *stages_->currentWidget(); }

int CapturePage::currentPane() const { return tabs_->currentIndex(); }

void CapturePage::showPane(int index) {
  tabs_->setCurrentIndex(index);
  focusPane();
}

void CapturePage::focusPane() {
  Pane* pane = panes_[currentPane()];
  QWidget* timeline = pane->findChild<TimelineView*>();
  (pane->focusProxy() != nullptr ? pane : timeline != nullptr ? timeline : pane)->setFocus();
}

void CapturePage::bringUpPane() {
  Pane*& pane = panes_[currentPane()];
  if (pane == nullptr) {
    pane = paneTypes()[currentPane()].create(document_);
    pane->setAccessibleName(paneTypes()[currentPane()].title);
    pane_stack_->addWidget(pane);
  }
  arrange();
  pane_stack_->setCurrentWidget(pane);
  if (!tabs_->hasFocus()) {
    focusPane();
  }
  visit_timer_.start();
}

void CapturePage::showRequestedPane(const QString& id) {
  const std::vector<PaneType>& types = paneTypes();
  const auto fits = [&](const PaneType& type) { return type.has_content(document_.snapshot()); };
  if (!id.isEmpty()) {
    showPane(std::max(paneIndex(id), 0));
  } else if (!types[currentPane()].shows_events || !fits(types[currentPane()])) {
    const auto best =
        std::find_if(types.begin(), types.end(), [&](const PaneType& type) { return type.shows_events && fits(type); });
    showPane(best == types.end() ? paneIndex("events") : static_cast<int>(best - types.begin()));
  }
}

void CapturePage::showState() {
  const bool first_sight = document_.hasSnapshot() && stages_->currentWidget() == waiting_;
  navigation_->setVisible(document_.hasSnapshot());
  arrange();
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

void CapturePage::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    arrange();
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
  if (!document_.hasSnapshot()) {
    return;
  }
  for (int index = 0; index < tabs_->count(); ++index) {
    const bool filled = paneTypes()[index].has_content(document_.snapshot());
    tabs_->setTabTextColor(index, filled ? theme().text : mix(theme().muted, theme().surface, 0.3));
  }
  const PaneType& type = paneTypes()[currentPane()];
  const bool filled = type.has_content(document_.snapshot());
  frame_bar_->setVisible(filled && type.frame_strip && document_.report().frames.size() > 1);
  details_->setVisible(filled && type.details_panel && details_wanted_);
  // In a narrow window the details give way before the pane's controls do.
  const int room = width() - splitter_->handleWidth();
  const int spare = std::max(room - panes_[currentPane()]->minimumSizeHint().width(), details_->minimumWidth());
  const int details_width = std::min(QSettings().value(kDetailsWidthKey, kDefaultDetailsWidth).toInt(), spare);
  splitter_->setSizes({room - details_width, details_width});
  details_button_->setEnabled(filled && type.details_panel);
}

void CapturePage::setDetailsWanted(bool wanted) {
  details_wanted_ = wanted;
  arrange();
}

void CapturePage::recordVisit() {
  visit_timer_.stop();
  history_.visit({currentPane(), document_.selection()});
  back_->setEnabled(canStep(false));
  forward_->setEnabled(canStep(true));
}

void CapturePage::step(bool forward) {
  recordVisit();
  if (canStep(forward)) {
    const History::Place place = history_.step(forward);
    document_.select(place.selection);
    showPane(place.pane);
    recordVisit();
  }
}

}  // namespace rollscope::ui
