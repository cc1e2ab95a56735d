#include "ui/panes/rolls/rolls_pane.h"

#include <QBoxLayout>
#include <QSplitter>
#include <algorithm>
#include <array>
#include <cstdint>

#include "core/analysis/rolls/roll_filter.h"
#include "core/model/terms.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

enum Grouping : std::uint8_t { kByCause, kByState, kByLabel, kByPipeline };
constexpr std::array kCauseTables{"habits", "causes", "labels", "pipelines"};

RollFilter rollsBehind(const Report& report, int grouping, std::size_t row) {
  switch (grouping) {
    case kByCause:
      return {.states = report.habits[row].states, .habit = report.habits[row]};
    case kByState:
      return {.states = StateMask{1} << report.causes[row].state};
    case kByLabel:
      return {.label = report.labels[row].id};
    default:
      return {.pipeline = report.pipelines[row].id};
  }
}

}  // namespace

RollsPane::RollsPane(Document& document)
    : Pane(document),
      summary_(new ElidedLabel({}, TextStyle::kStrong)),
      grouping_(new SegmentedControl("Group the rolls by", {"Cause", "State", "Label", "Pipeline"},
                                     {"States that change together are one cause", "Each state by itself"})),
      causes_(new TableWidget(document, "Causes of rolls")),
      caption_(makeParagraph({}, TextStyle::kStrong)),
      role_(new SegmentedControl("Which rolls to list", {"All", "Redundant", "Wholly redundant", "Sole cause"},
                                 {terms::kInvolved, terms::kRedundant, terms::kWhollyRedundant, terms::kSoleCause})),
      draws_(new TableWidget(document, "Draws behind the cause")) {
  keepChoice(grouping_);
  causes_->addControl(summary_, 3);
  causes_->addControl(grouping_);
  caption_->setProperty("role", "caption");
  draws_->addControl(role_);
  draws_->arrange({"stall_ns", true});
  column()->addWidget(makeSplitter(Qt::Vertical, {causes_, makeStack(caption_, draws_)}, {500, 500}));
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
  causes_->setTable([source = listed_.tableSource(), grouping = grouping_->current()] {
    return makeTable(kCauseTables.at(grouping), source).map([&](Table table) {
      if (grouping == kByCause) {
        table.order = {"cause"};
        table.event = nullptr;  // its draws are below
      }
      return table;
    });
  });
}

void RollsPane::showSelection(bool reveal) {
  if (const QString cause = document().selection().cause; !cause.isEmpty() && reveal) {
    const auto& states = apiStates();
    chosen_ = cause;
    grouping_->setCurrent(
        std::any_of(states.begin(), states.end(), [&](const auto& state) { return toQString(state.name) == cause; })
            ? kByState
            : kByCause);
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
  caption_->setText(chosen_.section(" / ", -1));
  RollFilter filter = rollsBehind(*listed_.report, grouping_->current(), *row);
  filter.role = static_cast<RollRole>(role_->current());
  draws_->setTable([source = listed_.tableSource(), filter] { return rolledDraws(source, filter); });
}

}  // namespace rollscope::ui
