#include "ui/panes/rolls/rolls_pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QSplitter>
#include <QTableView>

#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/document/table_actions.h"
#include "ui/panes/rolls/cause_tree.h"
#include "ui/panes/rolls/roll_table_model.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

// Few enough to sort in a blink; the event table has them all.
constexpr std::size_t kMaxListedRolls = 10'000;

QWidget* underBar(PaneBar* bar, QWidget* view) {
  auto* part = new QWidget;
  QVBoxLayout* column = makeFlushColumn(part);
  column->addWidget(bar);
  column->addWidget(view, 1);
  return part;
}

}  // namespace

RollsPane::RollsPane(Document& document) : Pane(document) {
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(makeCauses());
  splitter->addWidget(makeDraws());
  splitter->setSizes({550, 450});
  column()->addWidget(splitter);
  setFocusProxy(tree_);
}

QWidget* RollsPane::makeCauses() {
  summary_ = new ElidedLabel({}, TextStyle::kStrong);
  grouping_ = new SegmentedControl("Group the rolls by", {"State", "Label", "Pipeline"});
  filter_ = new QLineEdit;
  filter_->setAccessibleName("Filter the causes");
  filter_->setPlaceholderText("Filter by name or register");
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(200);
  tree_ = new CauseTree;
  addTableActions(*tree_, document());
  connect(grouping_, &SegmentedControl::chosen, this, &RollsPane::fillTree);
  connect(filter_, &QLineEdit::textChanged, tree_, &CauseTree::narrow);
  connect(tree_, &QTreeWidget::currentItemChanged, this, &RollsPane::listDraws);
  auto* bar = new PaneBar;
  bar->row()->addWidget(summary_, 3);
  bar->row()->addWidget(grouping_);
  bar->row()->addWidget(filter_, 1);
  return underBar(bar, tree_);
}

QWidget* RollsPane::makeDraws() {
  caption_ = new ElidedLabel({}, TextStyle::kStrong);
  role_ = new SegmentedControl("Which rolls to list", {"Involved", "Redundant", "Wholly redundant", "Sole cause"},
                               {terms::kInvolved, terms::kRedundant, terms::kWhollyRedundant, terms::kSoleCause});
  model_ = new RollTableModel(document(), this);
  table_ = new QTableView;
  table_->setAccessibleName("Draws behind the cause");
  table_->setModel(model_);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->setTabKeyNavigation(false);
  table_->setIconSize({9, 9});
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setSortIndicator(RollTableModel::kStall, Qt::DescendingOrder);
  table_->setSortingEnabled(true);
  int column = 0;
  for (const int digits : {26, 18, 11, 10, 26}) {
    table_->setColumnWidth(column++, digits * fontMetrics().horizontalAdvance('0'));
  }
  addTableActions(*table_, document());
  // Sorting resets the model, which forgets the selected row.
  connect(
      table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this] { showSelection(true); },
      Qt::QueuedConnection);
  connect(role_, &SegmentedControl::chosen, this, &RollsPane::listDraws);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& row) {
    if (row.isValid() && model_->eventAt(row.row()) != document().selection().event) {
      select({.event = model_->eventAt(row.row())});
    }
  });
  connect(table_, &QTableView::activated, this, [this] { document().showPane("timeline"); });
  auto* bar = new PaneBar;
  bar->row()->addWidget(caption_, 1);
  bar->row()->addWidget(role_);
  return underBar(bar, table_);
}

void RollsPane::rebuild() {
  const Report& report = document().report();
  job_.cancel();
  model_->setRolls({});
  summary_->setText(QString("%1 in %2, %3 redundant (%4)")
                        .arg(countText(*report.counts.rolls, "roll"),
                             countText(report.counts.draws.value_or(0), "draw"),
                             countText(report.counts.redundant_rolls.value_or(0)),
                             toQString(basisName(countBasis(document().capture())))));
  table_->setColumnHidden(RollTableModel::kFrame, report.frames.size() < 2);
  table_->setColumnHidden(RollTableModel::kLabel, document().capture().names.labelCount() == 0);
  fillTree();
}

void RollsPane::fillTree() {
  {
    const QSignalBlocker quiet(tree_);
    tree_->fill(document(), static_cast<CauseGrouping>(grouping_->current()));
    tree_->narrow(filter_->text());
  }
  listDraws();
}

void RollsPane::listDraws() {
  std::optional<RollFilter> filter = tree_->currentFilter();
  if (!filter) {
    job_.cancel();
    model_->setRolls({});
    caption_->setText(tree_->topLevelItemCount() > 0 ? "Nothing matches the filter" : "This capture has no such names");
    return;
  }
  filter->role = static_cast<RollRole>(role_->current());
  job_.start([snapshot = document().snapshot(),
              wanted = *filter] { return listRolls(*snapshot.capture, *snapshot.schedule, wanted, kMaxListedRolls); },
             [this, name = tree_->currentItem()->text(0), schedule = document().snapshot().schedule](RollList list) {
               // A pane that is out of sight has not heard of a newer snapshot yet.
               if (schedule != document().snapshot().schedule) {
                 return;
               }
               const QString cut = list.total > list.rolls.size()
                                       ? ", the " + countText(list.rolls.size()) + " longest stalls listed"
                                       : "";
               caption_->setText(name + ": " + countText(list.total, "roll") + cut);
               model_->setRolls(std::move(list.rolls));
               model_->sort(table_->horizontalHeader()->sortIndicatorSection(),
                            table_->horizontalHeader()->sortIndicatorOrder());
               showSelection(true);
             });
}

void RollsPane::showSelection(bool reveal) {
  if (!reveal) {
    return;
  }
  const auto event = document().selection().event;
  if (const int row = event ? model_->rowOf(*event) : -1; row >= 0) {
    table_->setCurrentIndex(model_->index(row, 0));
  } else {
    table_->selectionModel()->clear();
  }
}

}  // namespace rollscope::ui
