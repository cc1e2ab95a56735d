#include "ui/panes/compare/what_if_pane.h"

#include <QBoxLayout>

#include "core/analysis/rolls/verdict_words.h"
#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/panes/compare/timeline_pair.h"
#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

QString frameCaption(const QString& title, const FrameView& view) {
  const std::uint64_t stalls = view.rainbow ? view.rainbow->stalls.total(view.extent()).count : 0;
  return QString("%1: %2, %3").arg(title, toQString(formatNs(view.extent().end)), countText(stalls, "stall"));
}

}  // namespace

WhatIfPane::WhatIfPane(Document& document)
    : Pane(document),
      scenario_(new SegmentedControl(
          "The change to try", {"Drop redundant writes", "Sort draws by state"},
          {terms::kRedundantRoll,
           "Within each pass, and never across a barrier or a draw whose result depends on order."})),
      saving_(makeParagraph({}, TextStyle::kStrong)),
      advice_(makeParagraph({}, TextStyle::kMuted)),
      pair_(new TimelinePair) {
  auto* bar = new PaneBar({{scenario_}, {makeRunControl(document)}, {nullptr, 1}, {makeZoomButtons(pair_->view(0))}});
  saving_->setContentsMargins(10, 8, 10, 2);
  advice_->setContentsMargins(10, 0, 10, 8);
  for (QWidget* widget : std::initializer_list<QWidget*>{bar, saving_, advice_}) {
    column()->addWidget(widget);
  }
  column()->addWidget(pair_, 1);
  setFocusProxy(pair_);
  connect(scenario_, &SegmentedControl::chosen, this, [this] {
    user_chose_ = true;
    showScenario();
  });
  connect(pair_, &TimelinePair::eventChosen, this, [this](std::size_t, EventIndex event) { select({.event = event}); });
}

void WhatIfPane::rebuild() {
  const Report& report = document().report();
  job_.cancel();
  shown_frame_.reset();
  if (!user_chose_) {
    scenario_->setCurrent(report.sort_by_state->rolls < report.drop_redundant->rolls ? 1 : 0);
  }

  showScenario();
}

void WhatIfPane::describe(const WhatIf& what_if, bool sorting) {
  const Report& report = document().report();

  if (what_if.rolls == report.counts.rolls) {
    saving_->setText("This would save nothing.");
    advice_->setText(sorting ? "No draws that are free to move share a state. Blended and stencilled draws, and those "
                               "without depth test and write, keep their order."
                             : "No roll in this capture is redundant.");
    return;
  }
  const std::string saved = formatSaving(*report.starvation, what_if);
  saving_->setText(QString("Rolls would go from %1 to %2, which by the model saves %3%4.")
                       .arg(countText(*report.counts.rolls), countText(what_if.rolls), toQString(saved),
                            report.frames.size() > 1 ? " over " + countText(report.frames.size(), "frame") : ""));
  QStringList lines;
  for (const std::string& advice : std::span(what_if.advice).first(std::min<std::size_t>(what_if.advice.size(), 3))) {
    const QString line = toQString(advice).simplified();
    lines << line.first(1).toUpper() + line.mid(1) + '.';
  }
  advice_->setText(lines.join('\n'));
}

void WhatIfPane::showScenario() {
  const Report& report = document().report();
  const bool sorting = scenario_->current() == 1;
  describe(sorting ? *report.sort_by_state : *report.drop_redundant, sorting);
  shown_frame_ = document().currentFrame();
  const std::uint32_t frame = report.frames[*shown_frame_].frame;
  const QString recorded = document().snapshot().whole_report->frames.size() > 1
                               ? QString("Frame %1 as recorded").arg(frame)
                               : "As recorded";
  job_.start(
      [snapshot = document().snapshot(), frame, sorting, recorded] {
        const auto side = [&](const QString& title, Scenario scenario) {
          const auto view = std::make_shared<const FrameView>(
              buildFrameView(*snapshot.capture, frame, snapshot.settings, snapshot.run, scenario));
          return TimelinePair::Side{frameCaption(title, *view), snapshot, view};
        };
        return std::pair(side(recorded, Scenario::kRecorded),
                         sorting ? side("Sorted by state", Scenario::kSortByState)
                                 : side("Without redundant writes", Scenario::kDropRedundant));
      },
      [this](const auto& sides) { pair_->setSides(sides.first, sides.second); });
}

void WhatIfPane::showSelection(bool /*reveal*/) {
  if (shown_frame_ && shown_frame_ != document().currentFrame()) {
    showScenario();
  }
  pair_->highlight(0, document().selection().event);
  pair_->highlight(1, document().selection().event);
}

}  // namespace rollscope::ui
