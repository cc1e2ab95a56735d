#include "ui/panes/rolls/rolls_pane.h"

#include <QBoxLayout>
#include <QSplitter>
#include <array>

#include "core/analysis/rolls/roll_filter.h"
#include "core/model/terms.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::array kCauseTables{"causes", "labels", "pipelines"};

RollFilter rollsBehind(const Report& report, int grouping, std::size_t row) {
  if (grouping == 0) {
    return {.states = StateMask{1} << report.causes[row].state};
  }
  return grouping == 1 ? RollFilter{.label = report.labels[row].id} : RollFilter{.pipeline = report.pipelines[row].id};
}

}  // namespace

RollsPane::RollsPane(Document& document)
    : Pane(document),
      summary_(new ElidedLabel({}, TextStyle::kStrong)),
      grouping_(new SegmentedControl("Group the rolls by", {"State", "Label", "Pipeline"})),
      causes_(new TableWidget(document, "Causes of rolls")),
      caption_(new ElidedLabel({}, TextStyle::kStrong, Qt::ElideLeft)),
      role_(new SegmentedControl("Which rolls to list", {"All", "Redundant", "Wholly redundant", "Sole cause"},
                                 {terms::kInvolved, terms::kRedundant, terms::kWhollyRedundant, terms::kSoleCause})),
      draws_(new TableWidget(document, "Draws behind the cause")) {
  keepChoice(grouping_);
  causes_->addControl(summary_, 3);
  causes_->addControl(grouping_);
  draws_->addControl(caption_, 2);
  draws_->addControl(role_);
  draws_->arrange({"stall_ns", true});
  column()->addWidget(makeSplitter(Qt::Vertical, {causes_, draws_}, {500, 500}));
  setFocusProxy(causes_);

  connect(grouping_, &SegmentedControl::chosen, this, &RollsPane::rebuild);
  connect(causes_, &TableWidget::filled, this, &RollsPane::chooseCause);
  connect(causes_, &TableWidget::currentRowChanged, this, &RollsPane::listDraws);
  connect(role_, &SegmentedControl::chosen, this, &RollsPane::listDraws);
}

void RollsPane::rebuild() {
  listed_ = document().snapshot();
  const Counts& counts = listed_.report->counts;
  summary_->setText(QString("%1 in %2, %3 redundant (%4)")
                        .arg(countText(counts.rolls.value_or(0), "roll"), countText(counts.draws.value_or(0), "draw"),
                             countText(counts.redundant_rolls.value_or(0)),
                             toQString(basisName(listed_.capture->countBasis()))));
  causes_->setTable(kCauseTables.at(grouping_->current()));
}

void RollsPane::showSelection(bool reveal) {
  if (const std::optional<StateId> cause = document().selection().cause; cause && reveal) {
    chosen_ = toQString(apiStates()[*cause].name);
    grouping_->setCurrent(0);
    causes_->setFilter({});
    rebuild();
  }
}

// The same as before if it is still listed, and else the first, which is the costliest.
void RollsPane::chooseCause() {
  const TableModel& model = causes_->grid().table();
  const QModelIndex first = model.index(0, 0);
  if (first.isValid()) {
    causes_->grid().setCurrentIndex(model.match(first, Qt::DisplayRole, chosen_, 1, Qt::MatchExactly).value(0, first));
  } else {
    listDraws();
  }
}

void RollsPane::listDraws() {
  const std::optional<std::size_t> row = causes_->currentRow();
  if (!row) {
    caption_->clear();
    draws_->setTable([] { return Table{}; });
    return;
  }
  chosen_ = causes_->grid().currentIndex().siblingAtColumn(0).data().toString();
  caption_->setText(chosen_);
  RollFilter filter = rollsBehind(*listed_.report, grouping_->current(), *row);
  filter.role = static_cast<RollRole>(role_->current());
  draws_->setTable([source = listed_.tableSource(), filter] { return rolledDraws(source, filter); });
}

}  // namespace rollscope::ui
