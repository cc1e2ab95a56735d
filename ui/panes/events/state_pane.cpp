#include "ui/panes/events/state_pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeWidget>
#include <map>

#include "ui/document/event_text.h"
#include "ui/document/table_actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

// The first draw with context state at or beyond `event`, going in `direction`.
std::optional<EventIndex> drawFrom(const Capture& capture, EventIndex event, int direction) {
  for (; event < capture.eventCount(); event += direction) {
    const EventRef found = capture.locate(event);
    if (found.block->rolls && found.block->isDraw(found.row)) {
      return event;
    }
  }
  return std::nullopt;
}

}  // namespace

StatePane::StatePane(Document& document)
    : Pane(document),
      caption_(new ElidedLabel({}, TextStyle::kStrong)),
      scope_(new SegmentedControl("Which state to list", {"All", "Changed"},
                                  {"Every field whose value is known", "Only what changed since the previous draw"})),
      filter_(new QLineEdit),
      tree_(new QTreeWidget) {
  filter_->setAccessibleName("Filter the state");
  filter_->setPlaceholderText("Filter by state or register");
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(220);
  tree_->setAccessibleName("State in force");
  tree_->setHeaderLabels({"State", "Register field", "Value", "At the previous draw"});
  tree_->setUniformRowHeights(true);
  int number = 0;
  for (const int digits : {27, 46, 44}) {
    tree_->setColumnWidth(number++, digits * fontMetrics().horizontalAdvance('0'));
  }
  addTableActions(*tree_, document);
  connect(scope_, &SegmentedControl::chosen, this, &StatePane::fill);
  connect(filter_, &QLineEdit::textChanged, this, &StatePane::fill);
  auto* bar = new PaneBar;
  bar->row()->addWidget(makeTightRow({makeIconButton(Glyph::kBack, "Previous draw", [this] { stepDraw(-1); }),
                                      makeIconButton(Glyph::kForward, "Next draw", [this] { stepDraw(1); })}));
  bar->row()->addWidget(caption_, 3);
  bar->row()->addWidget(scope_);
  bar->row()->addWidget(filter_, 1);
  column()->addWidget(bar);
  column()->addWidget(tree_, 1);
  setFocusProxy(tree_);
}

void StatePane::stepDraw(int direction) {
  if (const auto draw = drawFrom(document().capture(), draw_ + direction, direction)) {
    select({.event = *draw});
  }
}

void StatePane::showSelection(bool /*reveal*/) {
  const Capture& capture = document().capture();
  const Report& report = document().report();
  job_.cancel();
  const EventIndex wanted = document().selection().event.value_or(report.frames[document().currentFrame()].first_event);
  const auto later = drawFrom(capture, wanted, 1);
  const auto draw = later ? later : drawFrom(capture, wanted, -1);
  if (!draw || capture.gpu == nullptr) {
    return;
  }
  draw_ = *draw;
  caption_->setText(
      QString("State at %1 (%2)").arg(eventTitle(capture, draw_), toQString(basisName(countBasis(capture)))));
  job_.start(
      [shared = document().snapshot().capture, event = draw_] {
        const EventRef found = shared->locate(event);
        return stateInForce(*found.block, found.row, shared->gpu->family);
      },
      [this](std::vector<RegisterDetail> registers) {
        registers_ = std::move(registers);
        fill();
      });
}

void StatePane::fill() {
  std::multimap<StateId, QStringList> rows;
  for (const RegisterDetail& reg : registers_) {
    for (const FieldValue& field : reg.fields) {
      const QStringList cells{toQString(apiStates()[field.state].name),
                              toQString(reg.name + (field.name.empty() ? "" : "." + field.name)),
                              toQString(field.after), field.changed ? toQString(field.before) : ""};
      if ((scope_->current() == 0 || field.changed) &&
          (cells[0] + ' ' + cells[1]).contains(filter_->text().trimmed(), Qt::CaseInsensitive)) {
        rows.emplace(field.state, cells);
      }
    }
  }
  tree_->clear();
  QFont bold = tree_->font();
  bold.setBold(true);
  QTreeWidgetItem* group = nullptr;
  for (const auto& [state, cells] : rows) {
    const QString title = toQString(apiStates()[state].group);
    if (group == nullptr || group->text(0) != title) {
      group = new QTreeWidgetItem(tree_, {title});
      group->setFont(0, bold);
    }
    auto* item = new QTreeWidgetItem(group, cells);
    item->setToolTip(1, plainTooltip(cells[1]));
    if (!cells[3].isEmpty()) {
      item->setFont(2, bold);
    }
  }
  if (rows.empty()) {
    (new QTreeWidgetItem(tree_,
                         {filter_->text().isEmpty() ? "Nothing changed at this draw." : "Nothing matches the filter."}))
        ->setFirstColumnSpanned(true);
  }
  tree_->expandAll();
}

}  // namespace rollscope::ui
