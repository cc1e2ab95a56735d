#include "ui/panes/compare/compare_pane.h"

#include <QBoxLayout>
#include <QSplitter>
#include <utility>

#include "ui/panes/compare/compare_side.h"
#include "ui/tables/table_widget.h"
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
       {std::pair("New: ", &diff.new_findings), std::pair("Gone: ", &diff.fixed_findings),
        std::pair("Not checked again: ", &diff.unchecked_findings)}) {
    for (const Finding& finding : *findings) {
      parts << prefix + toQString(finding.title) + '.';
    }
  }
  return parts.isEmpty() ? "The findings are the same." : parts.join("  ");
}

}  // namespace

ComparePane::ComparePane(Document& document)
    : Pane(document),
      before_(new SidePicker("Before", document)),
      after_(new SidePicker("After", document)),
      outcome_(makeParagraph({}, TextStyle::kStrong)),
      detail_(makeParagraph({}, TextStyle::kMuted)),
      topic_(new SegmentedControl(
          "What to compare", {"Totals", "State", "Label", "Pipeline", "Kernel time", "Label time", "Pipeline time"})),
      table_(new TableWidget(document, "Changes")),
      pair_(new TimelinePair) {
  auto* bar = new PaneBar({{before_, 1}, {after_, 1}, {makeZoomButtons(pair_->view(0))}});
  bar->row()->setSpacing(20);
  outcome_->setContentsMargins(10, 8, 10, 2);
  detail_->setContentsMargins(10, 0, 10, 8);

  table_->addControl(topic_);
  for (QWidget* widget : std::initializer_list<QWidget*>{bar, outcome_, detail_}) {
    column()->addWidget(widget);
  }
  column()->addWidget(makeSplitter(Qt::Horizontal, {pair_, table_}, {5800, 4200}), 1);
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
  QString detail = findingChanges(diff);
  for (const std::string& warning : diff.warnings) {
    detail += ' ' + toQString(warning);
  }
  detail_->setText(detail);
  diff_ = diff;
  fillTable();
}

void ComparePane::fillTable() {
  table_->setTable([diff = diff_, topic = topic_->current()] { return diffTables(diff).at(topic); });
}

}  // namespace rollscope::ui
