#include "ui/shell/details_panel.h"

#include <QEvent>
#include <map>

#include "core/analysis/rolls/draw_state.h"
#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/document/frame_work.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMaxFieldsShown = 200;
constexpr qsizetype kMaxCallsShown = 40;

void addFinding(RichText& text, const Finding& finding, std::optional<EventIndex> selected) {
  text.title(toQString(finding.title)).note(toQString(finding.message));
  const auto place = std::find(finding.events.begin(), finding.events.end(), selected.value_or(~EventIndex{0}));
  if (place != finding.events.end() && finding.events.size() > 1) {
    const auto next = std::next(place) == finding.events.end() ? finding.events.begin() : std::next(place);
    text.row(QString("Example %1 of %2").arg(place - finding.events.begin() + 1).arg(finding.events.size()), "Next ›",
             eventLink(*next));
  }
  text.rule();
}

void addCalls(RichText& text, const Capture& capture, const EventRef& event) {
  const QStringList calls =
      toQString(capture.names.text(valueAt(event.block->events.calls, event.row))).split('\n', Qt::SkipEmptyParts);
  if (!calls.isEmpty()) {
    text.heading("Calls since the last draw").paragraph(calls.mid(0, kMaxCallsShown).join('\n'));
  }
  if (calls.size() > kMaxCallsShown) {
    text.note("and " + countText(calls.size() - kMaxCallsShown) + " more");
  }
}

// AMD's names for values can be very long and differ only at the end.
void shortenAlike(QString& before, QString& after) {
  constexpr qsizetype kLongName = 22;
  const qsizetype same = std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
  const qsizetype cut = before.left(before.left(same).lastIndexOf('_') + 1).lastIndexOf('_', -2) + 1;
  if (std::max(before.size(), after.size()) > kLongName && cut > 0) {
    const QString ellipsis = "…\u2060";  // with a joiner, so that no line breaks after it
    before.replace(0, cut, ellipsis);
    after.replace(0, cut, ellipsis);
  }
}

// Under the API state that each field belongs to, which is what the user can act on.
void addChanges(RichText& text, const std::vector<RegisterDetail>& registers) {
  struct Group {
    RichText fields;
    const RegisterDetail* last_register = nullptr;
  };
  std::map<StateId, Group> groups;
  std::size_t count = 0;
  for (const RegisterDetail& reg : registers) {
    for (const FieldValue& field : reg.fields) {
      if (!field.changed || ++count > kMaxFieldsShown) {
        continue;
      }
      Group& group = groups[field.state];
      if (std::exchange(group.last_register, &reg) != &reg) {
        group.fields.subheading(toQString(reg.name));
      }
      QString before = toQString(field.before);
      QString after = toQString(field.after);
      shortenAlike(before, after);
      group.fields.change(toQString(field.name), before, after);
    }
  }
  for (const auto& [state, group] : groups) {
    text.heading("Changed: " + toQString(apiStates()[state].words)).append(group.fields);
  }
  if (count > kMaxFieldsShown) {
    text.note("and " + countText(count - kMaxFieldsShown, "more field"));
  }
}

void addRegisters(RichText& text, const Capture& capture, const EventRef& event) {
  if (capture.gpu == nullptr || !event.block->has(event.row, kRolled)) {
    return;
  }
  const std::vector<RegisterDetail> registers = rollDetail(*event.block, event.row, capture.gpu->family);
  addChanges(text, registers);
  QStringList unchanged;
  for (const RegisterDetail& reg : registers) {
    if (!reg.values.changed()) {
      unchanged << toQString(reg.name) + " = 0x" + QString::number(reg.values.after, 16);
    }
  }
  if (!unchanged.isEmpty()) {
    text.heading("Written again, unchanged").note(unchanged.join('\n'));
  }
}

void addGuide(RichText& text, const Report& report) {
  text.rule().note("Select a bar or a row for its details.");
  if (report.contexts) {
    text.heading("Context").note(terms::kContext).heading("Roll").note(terms::kRoll);
    text.heading("Stall").note(terms::kStall);
  }
}

RichText describeSelection(const Document& document) {
  const Selection& selection = document.selection();
  const Report& report = document.report();
  RichText text;
  if (selection.finding) {
    addFinding(text, report.findings[*selection.finding], selection.event);
  }
  if (selection.details) {
    text.append(selection.details());
  }
  if (selection.event) {
    const EventRef event = document.capture().locate(*selection.event);
    (selection.details ? text.rule() : text)
        .append(eventSummary(document.snapshot(), *selection.event, document.timeUnit()));
    addCalls(text, document.capture(), event);
    addRegisters(text, document.capture(), event);
  } else if (!selection.details) {
    if (!report.frames.empty()) {
      text.append(frameSummary(document, document.currentFrame())).append(frameWork(document, document.currentFrame()));
    }
    addGuide(text, report);
  }
  return text;
}

}  // namespace

DetailsPanel::DetailsPanel(Document& document) : document_(document) {
  setAccessibleName("Details");
  setOpenLinks(false);
  setMinimumWidth(180);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  QTextBrowser::document()->setDocumentMargin(12);
  connect(&document, &Document::changed, this, &DetailsPanel::refresh);
  connect(&document, &Document::selectionChanged, this, &DetailsPanel::refresh);
  connect(this, &QTextBrowser::anchorClicked, this, &DetailsPanel::follow, Qt::QueuedConnection);
}

void DetailsPanel::showEvent(QShowEvent* event) {
  QTextBrowser::showEvent(event);
  refresh();
}

void DetailsPanel::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    refresh();
  }
}

void DetailsPanel::refresh() {
  if (isVisible() && document_.hasSnapshot()) {
    setHtml(describeSelection(document_).html());
  }
}

void DetailsPanel::follow(const QUrl& link) {
  if (link.scheme() == "event") {
    document_.select({.event = link.path().toULongLong(), .finding = document_.selection().finding});
  }
}

}  // namespace rollscope::ui
