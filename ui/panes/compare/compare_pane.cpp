#include "ui/panes/compare/compare_pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QSplitter>
#include <QToolButton>
#include <algorithm>
#include <span>
#include <utility>

#include "core/output/page.h"
#include "ui/document/event_text.h"
#include "ui/panes/compare/compare_side.h"
#include "ui/tables/table_widget.h"
#include "ui/theme/icons.h"
#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct Comparison {
  TimelinePair::Side before;
  TimelinePair::Side after;
  Diff diff;
};

// What a comparison says besides its figures, the gravest first.
struct Remark {
  const char* kind;
  std::string text;
  std::string evidence;             // of a new finding, with its remedy
  std::optional<EventIndex> event;  // a finding's first
};

constexpr const char* kNewFinding = "New";

std::vector<Remark> remarksOn(const Diff& diff) {
  std::vector<Remark> remarks;
  const auto add_findings = [&](const char* kind, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      const Section words = findingSection(finding);
      Remark remark{kind, finding.title + (finding.subjects.empty() ? "" : " (" + finding.subject() + ")") + '.'};
      if (&findings == &diff.new_findings) {
        for (const std::string& paragraph : words.paragraphs) {
          remark.evidence += (remark.evidence.empty() ? "" : " ") + paragraph;
        }
      }
      if (!finding.events.empty()) {
        remark.event = finding.events.front();
      }
      remarks.push_back(std::move(remark));
    }
  };
  add_findings(kNewFinding, diff.new_findings);
  add_findings("Not checked again", diff.unchecked_findings);
  add_findings("Gone", diff.fixed_findings);
  for (const std::string& warning : diff.warnings) {
    remarks.push_back({"Warning", warning});
  }
  for (const std::string& gap : diff.unchecked) {
    remarks.push_back({"Not checked", gap + '.'});
  }
  return remarks;
}

Table remarksTable(const std::vector<Remark>& remarks) {
  Table table = tableOf<Remark>(remarks, {{{"kind", "Kind"}, &Remark::kind},
                                          {{"message", "What"}, &Remark::text},
                                          {{"evidence", "Evidence and remedy"}, &Remark::evidence}});
  table.title = "Findings and warnings";
  table.event = [remarks](std::size_t row) { return remarks[row].event; };
  return table;
}

// A row leads to the side after, unless only the side before has it.
bool isOfSideAfter(const Table& table, std::size_t row) {
  if (const std::optional<std::size_t> kind = table.columnOf("kind")) {
    return table.cell(row, *kind).text() == kNewFinding;
  }
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].key.find("after") != std::string::npos && table.cell(row, column).number() > 0.0) {
      return true;
    }
  }
  return false;
}

QString firstRemarks(const std::vector<Remark>& remarks) {
  constexpr std::size_t kMostShown = 3;
  QStringList lines;
  for (const Remark& remark : std::span(remarks).first(std::min(remarks.size(), kMostShown))) {
    lines << QString(remark.kind) + ": " + reportText(remark.text);
  }
  if (remarks.size() > kMostShown) {
    lines << QString("The table of findings and warnings has %1 more.").arg(remarks.size() - kMostShown);
  }
  return lines.isEmpty() ? "The findings are the same." : lines.join('\n');
}

}  // namespace

ComparePane::ComparePane(Document& document)
    : Pane(document),
      before_(new SidePicker("Before", document)),
      after_(new SidePicker("After", document)),
      outcome_(makeParagraph({}, TextStyle::kStrong)),
      confidence_(makeBadge({})),
      detail_(makeParagraph({}, TextStyle::kMuted)),
      topic_(new QComboBox),
      table_(new TableWidget(document, "Changes")),
      pair_(new TimelinePair) {
  auto* bar =
      new PaneBar({{before_, 1},
                   {makeIconButton(Glyph::kSwap, "Swap before and after", [this] { before_->swapWith(*after_); })},
                   {after_, 1},
                   {makeZoomButtons(pair_->view(0))}});
  bar->row()->setSpacing(12);
  outcome_->setContentsMargins(10, 8, 10, 2);
  detail_->setContentsMargins(10, 0, 10, 8);

  topic_->setAccessibleName("What to compare");
  topic_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  table_->addControl(topic_);
  table_->document_of_row = [this](const Table& table, std::size_t row) -> Document& {
    return (isOfSideAfter(table, row) ? after_ : before_)->chosen();
  };
  QWidget* verdict = makeTightRow({outcome_, confidence_});
  verdict->layout()->setContentsMargins(0, 0, 10, 0);
  leadFromBars(0);
  leadFromBars(1);
  for (QWidget* widget : std::initializer_list<QWidget*>{bar, verdict, detail_}) {
    column()->addWidget(widget);
  }
  column()->addWidget(makeSplitter(Qt::Horizontal, {pair_, table_}, {4500, 5500}), 1);
  setFocusProxy(pair_);
  connect(before_, &SidePicker::changed, this, &ComparePane::compareSides);
  connect(after_, &SidePicker::changed, this, &ComparePane::compareSides);
  connect(topic_, &QComboBox::activated, this, [this] {
    wanted_topic_ = topic_->currentText();
    fillTable();
  });
}

// Selecting a bar in its capture at once could move the scope, and with it what is compared.
void ComparePane::leadFromBars(std::size_t side) {
  QAction* follow = pair_->view(side).addAction("Show in its capture", QKeySequence(Qt::Key_Return));
  follow->setShortcutContext(Qt::WidgetShortcut);
  follow->setEnabled(false);
  connect(pair_, &TimelinePair::eventChosen, follow, [follow, side](std::size_t in, EventIndex event) {
    if (in == side) {
      follow->setData(QVariant::fromValue<qulonglong>(event));
      follow->setEnabled(true);
    }
  });
  connect(follow, &QAction::triggered, this, [follow, picker = side == 0 ? before_ : after_] {
    picker->chosen().select({.event = follow->data().toULongLong()});
    picker->chosen().showPane();
  });
  connect(side == 0 ? before_ : after_, &SidePicker::changed, follow, [follow] { follow->setEnabled(false); });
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
          confidence_->hide();
          detail_->clear();
        }
      });
}

void ComparePane::showDiff(const Diff& diff) {
  constexpr Tone kTones[] = {Tone::kNeutral, Tone::kNeutral, Tone::kGood, Tone::kCritical};
  const QString confidence = toQString(confidenceName(diff.confidence));
  outcome_->setText(reportText(diff.summary).remove(" Confidence is " + confidence + '.'));
  setTone(outcome_, diff.incomparable.empty() ? kTones[static_cast<std::size_t>(diff.outcome)] : Tone::kWarning);
  confidence_->setText(confidence + " confidence");
  confidence_->setVisible(diff.incomparable.empty());
  setTone(confidence_, diff.confidence == Confidence::kLow ? Tone::kWarning : Tone::kNeutral);
  const std::vector<Remark> remarks = remarksOn(diff);
  detail_->setText(firstRemarks(remarks));

  tables_ = diffTables(diff);
  // Of captures that cannot be compared, only the totals say anything.
  tables_.resize(diff.incomparable.empty() ? tables_.size() : 1);
  tables_.push_back(remarksTable(remarks));
  std::erase_if(tables_, [](const Table& table) { return table.rows == 0; });
  topic_->clear();
  for (const Table& table : tables_) {
    topic_->addItem(toQString(table.title));
  }
  topic_->setCurrentIndex(std::max(topic_->findText(wanted_topic_), 0));
  fillTable();
}

void ComparePane::fillTable() {
  table_->setTable([table = tables_.at(topic_->currentIndex())] { return table; });
}

}  // namespace rollscope::ui
