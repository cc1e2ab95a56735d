#include "ui/panes/overview/overview_cards.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPushButton>
#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "core/analysis/instructions/timing_tables.h"
#include "core/analysis/rolls/verdict_words.h"
#include "core/hardware/api_calls.h"
#include "core/output/key_figures.h"
#include "ui/document/event_text.h"
#include "ui/widgets/tile_grid.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMaxNotes = 40;
constexpr std::size_t kMaxAdvice = 3;
constexpr std::size_t kMaxBounds = 3;

}  // namespace

QWidget* makeFigures(const Document& document) {
  auto* strip = new TileGrid(150);
  const auto time = [&](Ticks ticks) { return durationText(ticks, document.timeUnit()).toStdString(); };
  for (const KeyFigure& figure : keyFigures(document.capture(), document.report(), time)) {
    auto* card = new Card;
    card->setAccessibleName(toQString(figure.name + ": " + figure.value));
    card->setToolTip(plainTooltip(toQString(figure.help)));
    card->body()->setSpacing(0);
    card->body()->setContentsMargins(14, 9, 10, 9);
    card->body()->addWidget(new ElidedLabel(toQString(figure.name)));
    card->body()->addWidget(makeLabel(toQString(figure.value), TextStyle::kFigure));
    card->body()->addWidget(makeParagraph(toQString(figure.remark), TextStyle::kMuted));
    card->body()->addStretch();
    strip->add(card);
  }
  return strip;
}

QWidget* makeWhatIfCard(Document& document) {
  const Report& report = document.report();
  auto changes = report.whatIfs();
  std::erase_if(changes, [&](const auto& change) {
    const WhatIf& then = *change.second;
    return !report.starvation || then.rolls >= report.counts.rolls ||
           then.light.total_cycles > report.starvation->light.total_cycles;
  });
  if (changes.empty() || !report.starvation) {
    return nullptr;
  }
  auto* card = new Card("What would help");
  card->header()->addWidget(
      makeButton("Before and after", ButtonStyle::kLink, [&document] { document.showPane("what-if"); }));
  card->header()->addWidget(makeBasisBadge(Basis::kModelled));
  for (const auto& [name, outcome] : changes) {
    card->body()->addWidget(
        makeParagraph(QString("%1: leaves %2 of %3, and saves %4%5.")
                          .arg(name, countText(outcome->rolls), countText(report.counts.rolls.value_or(0), "roll"),
                               toQString(formatSaving(*report.starvation, *outcome)),
                               report.frames.size() > 1 ? " over " + countText(report.frames.size(), "frame") : "")));
    for (const std::string& line : std::span(outcome->advice).first(std::min(outcome->advice.size(), kMaxAdvice))) {
      const QString advice = toQString(line);
      card->body()->addWidget(makeParagraph(advice.left(1).toUpper() + advice.mid(1) + '.', TextStyle::kMuted));
    }
  }
  card->body()->addStretch();
  return card;
}

QWidget* makeBoundsCard(Document& document) {
  const auto& timing = document.report().instruction_timing;
  if (!timing || timing->kernels.empty()) {
    return nullptr;
  }
  auto* card = new Card("What bounds the costliest kernels");
  card->header()->addWidget(makeBasisBadge(Basis::kMeasured));
  for (const isa::KernelTiming& kernel :
       std::span(timing->kernels).first(std::min(timing->kernels.size(), kMaxBounds))) {
    QPushButton* link =
        makeButton("Show its instructions", ButtonStyle::kLink, [&document, wave = &kernel.waves.front().wave()] {
          document.select(wave->event != sqtt::kNoEvent ? Selection{.event = wave->event} : Selection{.wave = wave});
          document.showPane("instructions");
        });
    link->setAccessibleName("Instructions of " + toQString(kernel.name));
    auto* head = new QHBoxLayout;
    head->addWidget(new ElidedLabel(toQString(kernel.name), TextStyle::kStrong), 1);
    head->addWidget(link);
    card->body()->addWidget(makeDivider());
    card->body()->addLayout(head);
    card->body()->addWidget(makeParagraph(toQString(kernel.bound.sentence)));
  }
  return card;
}

Fact captureFacts(const Capture& capture) {
  Fact::Group facts;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) {
      facts.push_back({"", label, text});
    }
  };
  add("File", capture.file);
  add("Format", capture.format);
  add("Program", capture.info.program);
  add("API", describeApi(capture.info));
  add("GPU", deviceText(capture).toStdString());
  add("Driver", capture.info.driver);
  add("Work counted on", capture.info.counting_device);
  add("Distortion", capture.info.distortion);
  for (std::size_t index = 0; index < std::min(capture.notes.size(), kMaxNotes); ++index) {
    add(capture.notes[index].damage ? "Damage" : "Note", capture.notes[index].text);
  }
  return {"", "About this capture", facts};
}

QWidget* makePairsCard(const Table& pairs) {
  auto* card = new Card(toQString(pairs.title));
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(4);
  grid->setColumnMinimumWidth(0, 23 * card->fontMetrics().horizontalAdvance('0'));
  grid->setColumnStretch(1, 1);
  for (std::size_t row = 0; row < pairs.rows; ++row) {
    for (const int side : {0, 1}) {
      QLabel* label = makeParagraph(reportText(cellText(pairs.columns[side], pairs.cell(row, side))),
                                    side == 0 ? TextStyle::kMuted : TextStyle::kBody);
      // So that every card has the same columns, and a long path cannot widen one.
      label->setSizePolicy(QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred));
      label->setWordWrap(true);
      label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
      grid->addWidget(label, static_cast<int>(row), side);
    }
  }
  card->body()->addLayout(grid);
  card->body()->addStretch();
  return card;
}

}  // namespace rollscope::ui
