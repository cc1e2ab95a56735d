#include "ui/panes/compare/compare_pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

#include "ui/document/table_actions.h"
#include "ui/panes/compare/compare_side.h"
#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct Comparison {
  TimelinePair::Side before;
  TimelinePair::Side after;
  Diff diff;
};

QString findingChanges(const Diff& diff) {
  QStringList parts;
  for (const auto& [prefix, findings] :
       {std::pair("New: ", &diff.new_findings), std::pair("Gone: ", &diff.fixed_findings)}) {
    for (const Finding& finding : *findings) {
      parts << prefix + toQString(finding.title) + '.';
    }
  }
  return parts.join("  ");
}

}  // namespace

ComparePane::ComparePane(Document& document)
    : Pane(document),
      before_(new SidePicker("Before", document)),
      after_(new SidePicker("After", document)),
      outcome_(makeParagraph({}, TextStyle::kStrong)),
      detail_(makeParagraph({}, TextStyle::kMuted)),
      topic_(new SegmentedControl("What to compare", {"Totals", "State", "Label", "Pipeline"})),
      table_(new QTreeWidget),
      pair_(new TimelinePair) {
  auto* bar = new PaneBar;
  bar->row()->addWidget(before_, 1);
  bar->row()->addSpacing(16);
  bar->row()->addWidget(after_, 1);
  bar->row()->addSpacing(8);
  bar->row()->addWidget(makeZoomButtons(pair_->view(0)));
  outcome_->setContentsMargins(10, 8, 10, 2);
  detail_->setContentsMargins(10, 0, 10, 8);

  table_->setAccessibleName("Changes");
  table_->setRootIsDecorated(false);
  table_->header()->setStretchLastSection(false);
  addTableActions(*table_, document);
  auto* topics = new PaneBar;
  topics->row()->addWidget(topic_);
  topics->row()->addStretch();
  auto* changes = new QWidget;
  QVBoxLayout* changes_column = makeFlushColumn(changes);
  changes_column->addWidget(topics);
  changes_column->addWidget(table_, 1);
  auto* splitter = new QSplitter;
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(pair_);
  splitter->addWidget(changes);
  splitter->setSizes({5800, 4200});

  for (QWidget* widget : std::initializer_list<QWidget*>{bar, outcome_, detail_}) {
    column()->addWidget(widget);
  }
  column()->addWidget(splitter, 1);
  setFocusProxy(pair_);
  connect(before_, &SidePicker::changed, this, &ComparePane::compareSides);
  connect(after_, &SidePicker::changed, this, &ComparePane::compareSides);
  connect(topic_, &SegmentedControl::chosen, this, &ComparePane::fillTable);
}

void ComparePane::rebuild() {
  for (const Document* other : document().others()) {
    connect(other, &Document::changed, this, &ComparePane::catchUpWithOthers, Qt::UniqueConnection);
  }
  before_->refresh(true);
  after_->refresh(false);
  compareSides();
}

// Other captures may have been opened or closed while this pane was out of sight.
void ComparePane::showEvent(QShowEvent* event) {
  Pane::showEvent(event);
  catchUpWithOthers();
}

void ComparePane::catchUpWithOthers() {
  if (isVisible() && document().hasSnapshot()) {
    rebuild();
  }
}

void ComparePane::compareSides() {
  const ComparedCapture before = before_->choice();
  const ComparedCapture after = after_->choice();
  const bool identical =
      before.snapshot.capture == after.snapshot.capture && before.frame == after.frame && before.gpu == after.gpu;
  job_.start(
      [before, after] {
        Comparison result{before.prepare("Before"), after.prepare("After")};
        result.diff = compare(*result.before.snapshot.report, *result.after.snapshot.report);
        return result;
      },
      [this, identical, partial = before.snapshot.partial || after.snapshot.partial](const Comparison& result) {
        pair_->setSides(result.before, result.after);
        showDiff(result.diff);
        if (identical) {
          detail_->setText(
              "Both sides are the same capture. Open another (Ctrl+O), or choose two frames or two GPUs above.");
        } else if (partial) {
          outcome_->setText("Only the first part of a capture is loaded, so these figures do not compare yet.");
          setTone(outcome_, Tone::kWarning);
          detail_->clear();
        }
      });
}

void ComparePane::showDiff(const Diff& diff) {
  constexpr Tone kTones[] = {Tone::kNeutral, Tone::kNeutral, Tone::kGood, Tone::kCritical};
  outcome_->setText(toQString(diff.summary));
  setTone(outcome_, kTones[static_cast<std::size_t>(diff.outcome)]);
  detail_->setText(findingChanges(diff).isEmpty() ? "The findings are the same." : findingChanges(diff));
  tables_ = diffTables(diff);
  fillTable();
}

void ComparePane::fillTable() {
  const auto cells = [](const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts) {
      list << toQString(text).simplified();
    }
    return list;
  };
  const TableText section = tableText(tables_.at(topic_->current()));
  table_->clear();
  table_->setColumnCount(static_cast<int>(section.header.size()));
  table_->setHeaderLabels(cells(section.header));
  QList<QTreeWidgetItem*> items{table_->headerItem()};
  for (const auto& row : section.rows) {
    items << new QTreeWidgetItem(table_, cells(row));
  }
  for (int number = 1; number < table_->columnCount(); ++number) {
    for (QTreeWidgetItem* item : items) {
      item->setTextAlignment(number, Qt::AlignRight | Qt::AlignVCenter);
    }
    table_->header()->setSectionResizeMode(number, QHeaderView::ResizeToContents);
  }
  table_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  if (section.rows.empty()) {
    (new QTreeWidgetItem(table_, {"No rolls differ here, or they are unknown."}))->setFirstColumnSpanned(true);
  }
}

}  // namespace rollscope::ui
