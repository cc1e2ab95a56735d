#include "ui/panes/compute/races_pane.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTextBlock>
#include <set>
#include <utility>

#include "ui/document/snapshots.h"
#include "ui/panes/compute/race_map_view.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

// With the blocks of those frames alone, whether or not they are in memory.
Capture framesOfFindings(const Snapshot& snapshot) {
  std::set<std::uint32_t> frames;
  for (const Finding& finding : snapshot.report->findings) {
    if (!finding.events.empty()) {
      frames.insert(snapshot.frameOf(finding.events.front()));
    }
  }
  Capture chosen = *snapshot.capture;
  chosen.blocks.clear();
  Snapshot held = snapshot;
  for (const std::uint32_t frame : frames) {
    held = holding(held, {frame, frame}).value_or(held);
    const Blocks blocks = held.capture->frame(frame);
    chosen.blocks.insert(chosen.blocks.end(), blocks.begin(), blocks.end());
  }
  return chosen;
}

}  // namespace

RacesPane::RacesPane(Document& document)
    : Pane(document),
      table_(new TableWidget(document, "Races and faults")),
      source_(new QPlainTextEdit),
      map_(new RaceMapView) {
  source_->setAccessibleName("Shader source");
  source_->setReadOnly(true);
  source_->setProperty("role", "flush");
  source_->setLineWrapMode(QPlainTextEdit::NoWrap);
  source_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  column()->addWidget(
      makeSplitter(Qt::Vertical, {table_, makeSplitter(Qt::Horizontal, {source_, map_}, {600, 400})}, {400, 500}), 1);
  setFocusProxy(table_);
  connect(table_, &TableWidget::currentRowChanged, this, &RacesPane::showRow);
  connect(table_, &TableWidget::filled, this, [this] {
    table_->showLine(0);
    showRow();
  });
}

void RacesPane::rebuild() {
  job_.start(
      [snapshot = document().snapshot()] { return races::raceRowsOf(framesOfFindings(snapshot), *snapshot.report); },
      [this](std::vector<races::RaceRow> rows) {
        rows_ = std::move(rows);
        table_->setTable([listed = rows_] { return races::raceRowTable(listed); });
      });
}

void RacesPane::showRow() {
  const std::size_t row = table_->currentRow().value_or(0);
  if (row >= rows_.size()) {
    return;
  }
  map_->showMap(races::raceMapOf(rows_[row]));
  const races::MarkedSource marked = races::markedSourceOf(document().capture(), rows_[row]);
  QStringList lines;
  for (const std::string& line : marked.lines) {
    lines << toQString(line);
  }
  source_->setPlainText(lines.join('\n'));
  // With no source to show, its hint is a strip above the map.
  const bool is_hint = marked.marked.empty() && lines.size() == 1;
  source_->setMaximumHeight(is_hint ? 3 * source_->fontMetrics().height() : QWIDGETSIZE_MAX);
  auto* const splitter = static_cast<QSplitter*>(source_->parentWidget());
  if (const Qt::Orientation wanted = is_hint ? Qt::Vertical : Qt::Horizontal; splitter->orientation() != wanted) {
    splitter->setOrientation(wanted);
    splitter->setSizes({600, 400});
  }
  QList<QTextEdit::ExtraSelection> marks;
  for (const std::size_t line : marked.marked) {
    QTextEdit::ExtraSelection& mark = marks.emplace_back();
    mark.cursor = QTextCursor(source_->document()->findBlockByNumber(static_cast<int>(line)));
    mark.format.setBackground(withAlpha(theme().tone(Tone::kCritical), 0.18));
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
  source_->setExtraSelections(marks);
  if (!marks.isEmpty()) {
    source_->setTextCursor(marks.front().cursor);
    source_->centerCursor();
  }
}

}  // namespace rollscope::ui
