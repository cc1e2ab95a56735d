#include "ui/panes/instructions/instructions_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <algorithm>
#include <utility>

#include "core/analysis/instructions/timing_tables.h"
#include "ui/panes/instructions/timing_columns.h"
#include "ui/panes/instructions/wave_picker.h"
#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

InstructionsPane::InstructionsPane(Document& document)
    : Pane(document),
      pages_(new QStackedWidget),
      absence_(new EmptyState),
      kernels_(new QComboBox),
      waves_(new SegmentedControl("Waves that are counted", {"All waves", "One wave"})),
      per_(new SegmentedControl("What cycles are for", {"Total", "Per wave", "Per hit"})),
      bound_(makeParagraph({}, TextStyle::kStrong)),
      remarks_(makeParagraph({}, TextStyle::kMuted)),
      view_(new IsaView),
      picker_(new WavePicker([this](std::size_t wave) { showWave(wave); })),
      wave_side_(new QStackedWidget),
      timeline_(new TimelineView) {
  absence_->actions()->addWidget(makeButton("Add a code object…", ButtonStyle::kPrimary, [this] { askForCode(); }));
  pages_->addWidget(makeTimingPage());
  pages_->addWidget(absence_);
  column()->addWidget(pages_);
  setFocusProxy(view_);

  connect(kernels_, &QComboBox::activated, this, [this](int index) { showKernel(index, std::nullopt); });
  connect(per_, &SegmentedControl::chosen, this, &InstructionsPane::showFigures);
  connect(waves_, &SegmentedControl::chosen, this, [this](int one) {
    const std::vector<std::size_t>& order = picker_->histogram().order;
    showWave(one != 0 ? std::optional(wave_.value_or(order[order.size() / 2])) : std::nullopt);
  });
  connect(view_, &IsaView::lineChanged, this, &InstructionsPane::followLine);
  connect(timeline_, &TimelineView::itemSelected, this,
          [this](const TrackItem& item) { view_->goToLine(code_->row_of_line[item.id]); });
}

QWidget* InstructionsPane::makeTimingPage() {
  kernels_->setAccessibleName("Kernel");
  kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kernels_->setMinimumContentsLength(24);
  timeline_->setAccessibleName("The wave's instructions in time");
  timeline_->setCornerText("measured");
  auto* legend = new Legend;
  legend->setEntries(latencyLegend());
  auto* hint = makeParagraph("Pick a wave at the left, or in the Waves pane, to see its own figures and its timeline.",
                             TextStyle::kMuted);
  hint->setAlignment(Qt::AlignCenter);
  wave_side_->addWidget(hint);
  wave_side_->addWidget(timeline_);

  auto* words = new QVBoxLayout;
  words->setContentsMargins(12, 8, 12, 8);
  words->setSpacing(3);
  words->addWidget(bound_);
  words->addWidget(remarks_);
  auto* page = new QWidget;
  QVBoxLayout* const parts = makeFlushColumn(page);
  parts->addWidget(new PaneBar({{kernels_}, {waves_}, {per_}, {legend, 1}}));
  parts->addLayout(words);
  QSplitter* const waves = makeSplitter(Qt::Horizontal, {picker_, wave_side_}, {220, 1000});
  parts->addWidget(makeSplitter(Qt::Vertical, {view_, waves}, {700, 260}), 1);
  return page;
}

void InstructionsPane::askForCode() {
  const QStringList files = QFileDialog::getOpenFileNames(this, "Add a code object", {},
                                                          "Code objects (*.co *.hsaco *.out *.o *.elf);;All files (*)");
  if (!files.isEmpty()) {
    document().setCodeObjects(files);
  }
}

void InstructionsPane::rebuild() {
  const auto& timing = document().report().instruction_timing;
  if (timing == timing_) {
    return;
  }
  const QString chosen = kernels_->currentText();
  job_.cancel();
  view_->setListing({}, {});
  code_ = nullptr;
  timing_ = timing;
  kernels_->clear();
  for (const isa::KernelTiming& each : timing_->kernels) {
    kernels_->addItem(toQString(each.name));
  }
  pages_->setCurrentIndex(timing_->kernels.empty() ? 1 : 0);
  if (timing_->kernels.empty()) {
    absence_->setText("No instruction timing", toQString(isa::asSentence(timing_->absence)));
  } else {
    showKernel(std::max(kernels_->findText(chosen), 0), std::nullopt);
  }
}

void InstructionsPane::showSelection(bool reveal) {
  const Selection& selection = document().selection();
  if (!reveal || (selection.wave == nullptr && !selection.event)) {
    return;
  }
  const auto is_selected = [&](const sqtt::Wave& wave) {
    return &wave == selection.wave || wave.event == selection.event;
  };
  if (const auto found = timing_->findWave(is_selected)) {
    showKernel(found->first, selection.wave != nullptr ? std::optional(found->second) : std::nullopt);
  }
}

void InstructionsPane::showKernel(std::size_t index, std::optional<std::size_t> wave) {
  if (std::exchange(kernel_, index) != index || !code_) {
    view_->setListing({}, {});
    code_ = nullptr;
    kernels_->setCurrentIndex(static_cast<int>(index));
    bound_->setText(toQString(kernel().bound.sentence));
    picker_->setHistogram(isa::histogramOf(kernel()));
    job_.start([program = kernel().program] { return isa::annotate(*program); },
               [this](isa::AnnotatedCode code) { showCode(std::move(code)); });
  }
  showWave(wave);
}

void InstructionsPane::showCode(isa::AnnotatedCode code) {
  code_ = std::make_shared<const isa::AnnotatedCode>(std::move(code));
  const isa::ShownFigures of_all = figures_ = isa::figuresOf(*code_, kernel(), std::nullopt, isa::Per::kAll);
  view_->setListing(code_->listing, timingColumns(*kernel().program, *code_, figures_));
  for (std::size_t row = 0; row < of_all.rows.size(); ++row) {
    if (code_->listing[row].is_label && of_all.rows[row].traced && of_all.rows[row].hits == 0) {
      view_->setFolded(row, true);
    }
  }
  showWave(wave_);
  view_->goToLine(figures_.hottest.empty() ? 0 : figures_.hottest.front());
}

void InstructionsPane::showWave(std::optional<std::size_t> wave) {
  wave_ = wave;
  waves_->setCurrent(wave ? 1 : 0);
  picker_->setPicked(wave);
  wave_side_->setCurrentIndex(wave && code_ ? 1 : 0);
  QStringList remarks{"Measured: " + toQString(isa::describeKernel(kernel())) + '.'};
  if (wave) {
    const isa::TimedWave& timed = kernel().waves[*wave];
    remarks << QString("Shown: the wave of %1 in slot %2 of engine %3.")
                   .arg(countText(timed.cycles(), "cycle"))
                   .arg(timed.wave().slot)
                   .arg(timed.engine->shader_engine);
  }
  for (const std::string& warning : timing_->warnings) {
    remarks << toQString(isa::asSentence(warning));
  }
  remarks << (code_ ? toQString(code_->remark) : QString());
  remarks_->setText(remarks.join(' ').trimmed());
  timeline_->setTracks({});
  if (wave && code_) {
    timeline_->setTracks(
        instructionTracks(std::make_shared<const isa::WaveLanes>(isa::lanesOf(kernel(), *wave)), code_));
    timeline_->axis().setExtent({0, std::max<Time>(kernel().waves[*wave].cycles(), 1)},
                                timeline::TickRate::cycles(static_cast<double>(timing_->trace->clock.hz)));
    timeline_->axis().showAll();
  }
  showFigures();
}

void InstructionsPane::showFigures() {
  if (code_) {
    figures_ = isa::figuresOf(*code_, kernel(), wave_, static_cast<isa::Per>(per_->current()));
    std::vector<std::size_t> marks = figures_.hottest;
    std::sort(marks.begin(), marks.end());
    view_->setMarks(std::move(marks));
  }
}

// Adds to the view's own arrows those from a wait to its memory instructions, whichever end is the current line.
void InstructionsPane::followLine() {
  const std::optional<std::size_t> row = view_->currentLine();
  if (!row || !code_ || code_->listing[*row].is_label) {
    return;
  }
  const std::uint32_t line = code_->line_of_row[*row];
  std::vector<IsaView::Arrow> arrows = view_->arrows();
  for (std::uint32_t wait = 0; wait < kernel().waits_for.size(); ++wait) {
    for (const std::uint32_t awaited : kernel().waits_for[wait]) {
      if (wait == line || awaited == line) {
        arrows.push_back({code_->row_of_line[wait], code_->row_of_line[awaited]});
      }
    }
  }
  view_->setArrows(std::move(arrows));
}

}  // namespace rollscope::ui
