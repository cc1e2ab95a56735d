#include "ui/shell/details_panel.h"

#include <QEvent>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/analysis/events/event_name.h"
#include "core/analysis/rolls/api_values.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/state_table.h"
#include "core/model/terms.h"
#include "core/output/page.h"
#include "ui/document/event_text.h"
#include "ui/document/frame_work.h"
#include "ui/document/scope_actions.h"
#include "ui/document/trend_text.h"
#include "ui/panes/waves/wave_text.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMaxFieldsShown = 200;
constexpr qsizetype kMaxCallsShown = 40;

void addFinding(RichText& text, const Finding& finding, std::optional<EventIndex> selected) {
  const Section words = findingSection(finding);
  text.title(toQString(words.heading)).note(reportText(words.paragraphs.front()));
  const auto place = std::find(finding.events.begin(), finding.events.end(), selected.value_or(~EventIndex{0}));
  if (place != finding.events.end() && finding.events.size() > 1) {
    const auto next = std::next(place) == finding.events.end() ? finding.events.begin() : std::next(place);
    text.row(QString("Example %1 of %2").arg(place - finding.events.begin() + 1).arg(finding.events.size()), "Next ›",
             eventLink(*next));
  }
  text.rule();
}

// The draw or dispatch itself, with what the capture holds of its arguments.
QString ownCall(const Capture& capture, const EventRef& event) {
  const Block& block = *event.block;
  QString name = toQString(eventName(capture, event));
  const std::uint32_t x = valueAt(block.events.size_x, event.row);
  const std::uint32_t y = valueAt(block.events.size_y, event.row);
  if (block.events.size_x.empty() || block.has(event.row, rscap::kSizeUnknown)) {
    return name;
  }
  return name +
         (block.isDraw(event.row)
              ? QString("(%1 %2, instances %3)").arg(name.contains("Indexed") ? "indices" : "vertices").arg(x).arg(y)
              : QString("(%1, %2, %3)").arg(x).arg(y).arg(valueAt(block.events.size_z, event.row)));
}

void addCalls(RichText& text, const Capture& capture, const EventRef& event, const std::vector<ApiValue>& values) {
  QStringList calls =
      toQString(capture.names.text(valueAt(event.block->events.calls, event.row))).split('\n', Qt::SkipEmptyParts);
  if (calls.isEmpty()) {
    return;
  }
  const qsizetype more = calls.size() - kMaxCallsShown;
  calls = calls.mid(0, kMaxCallsShown);
  bool from_registers = false;
  for (QString& call : calls) {
    QStringList arguments;
    if (call == "vkCmdBindPipeline") {
      arguments << toQString(capture.names.pipelineName(valueAt(event.block->events.pipeline, event.row)));
    } else {
      for (const ApiValue& value : values) {
        // Some are recorded in the form that takes a count.
        if (!value.now.empty() && QString(call).remove("WithCount") == toQString(apiStates()[value.state].call)) {
          arguments << toQString(value.now);
          from_registers = true;
        }
      }
    }
    call += arguments.join("").isEmpty() ? "" : '(' + arguments.join("; ") + ')';
  }
  text.heading("Calls since the last draw").paragraph(calls.join('\n') + '\n' + ownCall(capture, event));
  if (more > 0) {
    text.note("and " + countText(more) + " more");
  }
  if (from_registers) {
    text.note("State is given as the registers hold it at this draw.");
  }
}

void addApiChanges(RichText& text, const Capture& capture, EventIndex draw, const std::vector<ApiValue>& values) {
  const std::optional<EventIndex> previous = drawFrom(capture, draw - 1, -1);
  if (!previous || values.empty()) {
    return;
  }
  const auto pipeline_of = [&](EventIndex event) {
    const EventRef place = capture.locate(event);
    const QString name = toQString(capture.names.pipelineName(valueAt(place.block->events.pipeline, place.row)));
    return name.isEmpty() ? QString("none") : name.section("pipeline ", -1);
  };
  RichText changes;
  if (pipeline_of(*previous) != pipeline_of(draw)) {
    changes.change("pipeline", pipeline_of(*previous), pipeline_of(draw));
  }
  QStringList others;
  for (const ApiValue& value : values) {
    if (value.changed && !value.before.empty()) {
      changes.change(toQString(apiStates()[value.state].name), toQString(value.before), toQString(value.now));
    } else if (value.changed) {
      others << toQString(apiStates()[value.state].words);
    }
  }
  if (!others.isEmpty()) {
    changes.note((changes.empty() ? "Changed: " : "Also: ") + others.join(", "));
  }
  text.heading("Since the draw before").row("Draw", eventTitle(capture, *previous), eventLink(*previous));
  changes.empty() ? text.note("The same pipeline and context state.") : text.append(changes);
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

// Its row of the table of barriers, as titles and texts. Empty without packets.
using BarrierFacts = std::vector<std::pair<QString, QString>>;

BarrierFacts barrierFacts(const Capture& capture, EventIndex event) {
  const auto frame = std::make_shared<Capture>(capture);
  frame->blocks = capture.frame(capture.locate(event).block->frame);
  const Table table = makeTable("barriers", {.capture = frame}).value_or(Table{});
  BarrierFacts facts;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (table.cell(row, table.columnOf("event").value_or(0)).number() != static_cast<double>(event)) {
      continue;
    }
    for (const std::size_t column : table.shownColumns()) {
      const Cell cell = table.cell(row, column);
      if (table.columns[column].unit == Unit::kText && !cell.text().empty()) {
        facts.emplace_back(toQString(table.columns[column].title), toQString(cell.text()));
      }
    }
  }
  return facts;
}

void addGuide(RichText& text, const Report& report) {
  text.rule().note("Select a bar or a row for its details.");
  if (report.contexts) {
    text.heading("Context").note(terms::kContext).heading("Roll").note(terms::kRoll);
    text.heading("Stall").note(terms::kStall);
  }
}

RichText describeSelection(const Document& document, const std::optional<Outlier>& outlier,
                           const BarrierFacts& barrier = {}) {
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
    text.append(eventWavesText(document.capture(), *selection.event, document.timeUnit()));
    for (const auto& [title, words] : barrier) {
      text.heading(title).paragraph(words);
    }
    const Gpu* gpu = document.capture().gpu;
    const std::vector<ApiValue> values =
        gpu != nullptr && event.block->isDraw(event.row)
            ? apiValues(stateInForce(*event.block, event.row, gpu->family), gpu->family)
            : std::vector<ApiValue>();
    addCalls(text, document.capture(), event, values);
    addApiChanges(text, document.capture(), *selection.event, values);
    addRegisters(text, document.capture(), event);
  } else if (!selection.details) {
    if (!report.frames.empty()) {
      text.append(selection.frame ? frameSummary(document, *selection.frame) : scopeSummary(document));
      if (outlier) {
        text.append(outlierText(document, *outlier));
      }
      const RichText work = frameWork(document, document.currentFrame());
      if (!selection.frame && report.frames.size() > 1 && !work.empty()) {
        text.rule().title(QString("In frame %1").arg(report.frames[document.currentFrame()].frame));
      }
      text.append(work);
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
  job_.cancel();
  if (!isVisible() || !document_.hasSnapshot()) {
    return;
  }
  const Selection& selection = document_.selection();
  const bool of_frame =
      (selection.frame || document_.report().frames.size() == 1) && !selection.event && !selection.details;
  const auto outlier = of_frame ? outlierAt(document_.snapshot(), document_.currentFrameNumber()) : std::nullopt;
  setHtml(describeSelection(document_, outlier).html());
  if (outlier) {
    job_.start([snapshot = document_.snapshot(), found = *outlier] { return explained(snapshot, found); },
               [this](const Outlier& whole) { setHtml(describeSelection(document_, whole).html()); });
  } else if (const std::optional<EventIndex> event = selection.event) {
    if (const EventRef place = document_.capture().locate(*event);
        place.block->events.kind[place.row] == EventKind::kBarrier) {
      job_.start([capture = document_.snapshot().capture, barrier = *event] { return barrierFacts(*capture, barrier); },
                 [this](const BarrierFacts& facts) { setHtml(describeSelection(document_, {}, facts).html()); });
    }
  }
}

void DetailsPanel::follow(const QUrl& link) {
  if (link.scheme() == "event") {
    document_.select({.event = link.path().toULongLong(), .finding = document_.selection().finding});
  } else if (link.scheme() == "pane") {
    document_.showPane(link.path());
  } else if (const std::optional<EventIndex> event = document_.selection().event; event && link.scheme() == "scope") {
    // The innermost label comes last.
    Scope chosen;
    for (const Scope& part : partsOfEvent(document_.capture(), *event)) {
      chosen = link.path() == (part.frames  ? "frame"
                               : part.pass  ? "pass"
                               : part.label ? "label"
                                            : "pipeline")
                   ? part
                   : chosen;
    }
    document_.setScope(narrowed(document_.scope(), chosen));
  }
}

}  // namespace rollscope::ui
