#include "ui/panes/events/state_pane.h"

#include <QBoxLayout>
#include <QToolButton>

#include "core/analysis/rolls/state_table.h"
#include "ui/document/event_text.h"
#include "ui/tables/table_widget.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

StatePane::StatePane(Document& document)
    : Pane(document),
      caption_(new ElidedLabel({}, TextStyle::kStrong)),
      which_(new SegmentedControl("Which state to list", {"Summary", "Registers", "Changed"},
                                  {"In the API's terms, with what changed first", "Every field whose value is known",
                                   "The fields that changed since the previous draw"})),
      table_(new TableWidget(document, "State in force")) {
  connect(which_, &SegmentedControl::chosen, this, [this] { showSelection(false); });
  table_->addControl(makeTightRow({makeIconButton(Glyph::kBack, "Previous draw", [this] { stepDraw(-1); }),
                                   makeIconButton(Glyph::kForward, "Next draw", [this] { stepDraw(1); })}));
  table_->addControl(caption_, 3);
  table_->addControl(which_);
  column()->addWidget(table_);
  setFocusProxy(table_);
}

void StatePane::stepDraw(int direction) {
  if (const auto draw = drawFrom(document().capture(), draw_ + direction, direction)) {
    select({.event = draw});
  }
}

void StatePane::showSelection(bool /*reveal*/) {
  const Capture& capture = document().capture();
  const EventIndex wanted =
      document().selection().event.value_or(document().report().frames[document().currentFrame()].first_event);
  const auto later = drawFrom(capture, wanted, 1);
  if (const auto draw = later ? later : drawFrom(capture, wanted, -1)) {
    draw_ = *draw;
    caption_->setText(
        QString("State at %1 (%2)").arg(eventTitle(capture, draw_), toQString(basisName(capture.countBasis()))));
    table_->setTable([whole = document().snapshot().capture, event = draw_, which = which_->current()] {
      return which == 0 ? stateSummaryTable(*whole, event) : stateTable(*whole, event, which == 2);
    });
  }
}

}  // namespace rollscope::ui
