#include <QBoxLayout>
#include <QGridLayout>
#include <QPushButton>

#include "core/analysis/rolls/draw_state.h"
#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/panes/overview/overview_cards.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kGroupsShown = 5;

struct Figure {
  QString name;
  QString value;
  QString remark;
  QString help;
};

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::vector<Figure> rollFigures(const Document& document) {
  const Report& report = document.report();
  const std::uint64_t draws = report.counts.draws.value_or(0);
  const std::uint64_t rolls = report.counts.rolls.value_or(0);
  const std::uint64_t redundant = report.counts.redundant_rolls.value_or(0);
  const std::size_t frames = report.frames.size();
  const QString basis = toQString(basisName(countBasis(document.capture())));
  const auto per_frame = [&](std::uint64_t count) {
    return frames > 1 ? countText(qRound64(ratio(count, frames))) + " a frame · " + basis : basis;
  };
  std::vector<Figure> figures = {
      {"Draws", countText(draws), per_frame(draws)},
      {"Context rolls", countText(rolls), per_frame(rolls), terms::kRoll},
      {"Draws per context", QString::number(ratio(draws, rolls + 1), 'f', 1), "more is better", terms::kContext},
      {"Redundant rolls", countText(redundant), percentText(ratio(redundant, rolls)) + " of rolls · " + basis,
       terms::kRedundantRoll},
  };
  if (report.starvation && frames > 0) {
    const FrameSummary& frame = report.frames[report.starvation->worst_frame];
    const auto lost = [&](const QString& name, const RunTotals& run, const QString& help) {
      return Figure{name + (frames > 1 ? QString(", frame %1").arg(frame.frame) : ""),
                    document.cyclesText(run.lost_cycles),
                    percentText(ratio(run.lost_cycles, run.total_cycles)) + " of " +
                        document.cyclesText(run.total_cycles) + " · modelled",
                    help};
    };
    const bool one_run = frame.light == frame.heavy;
    figures.push_back(lost(one_run ? "Time lost" : "Lost if draws are light", frame.light,
                           one_run ? terms::kTimeLost : terms::kLightRun));
    if (!one_run) {
      figures.push_back(lost("Lost if heavy", frame.heavy, terms::kHeavyRun));
    }
  } else {
    figures.push_back({"Time lost", "unknown", "no verdict", terms::kTimeLost});
  }
  return figures;
}

std::vector<Figure> workFigures(const Document& document) {
  const Counts& counts = document.report().counts;
  const QString basis = toQString(basisName(countBasis(document.capture())));
  std::vector<Figure> figures;
  const std::pair<const char*, Count> known[] = {{"Submits", counts.submits},
                                                 {"Dispatches", counts.dispatches},
                                                 {"Draws", counts.draws},
                                                 {"Barriers", counts.barriers},
                                                 {"Waves", counts.waves}};
  for (const auto& [name, count] : known) {
    if (count) {
      figures.push_back({name, countText(*count), basis});
    }
  }
  std::int64_t measured_ns = 0;
  for (const FrameSummary& frame : document.report().frames) {
    measured_ns += frame.measured_ns;
  }
  if (measured_ns > 0) {
    figures.push_back({"GPU span", document.nanosecondsText(measured_ns), "measured, with gaps",
                       "From the first start to the last end on the GPU, summed over the frames."});
  }
  figures.push_back({"Context rolls", counts.rolls ? countText(*counts.rolls) : "unknown",
                     counts.rolls ? basis : "not in this capture", terms::kRoll});
  return figures;
}

void addFact(QGridLayout& grid, const QString& name, const QString& value) {
  if (!value.isEmpty()) {
    const int row = grid.rowCount();
    grid.addWidget(makeLabel(name, TextStyle::kMuted), row, 0, Qt::AlignTop);
    grid.addWidget(makeParagraph(value), row, 1);
  }
}

QGridLayout* addGrid(Card& card, int stretching_column) {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(18);
  grid->setVerticalSpacing(4);
  grid->setColumnStretch(stretching_column, 1);
  card.body()->addLayout(grid);
  card.body()->addStretch();
  return grid;
}

}  // namespace

QWidget* makeFigures(const Document& document) {
  const Report& report = document.report();
  auto* strip = new QWidget;
  auto* row = new QHBoxLayout(strip);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(12);
  const bool has_rolls = report.counts.rolls && report.counts.draws.value_or(0) > 0;
  for (const Figure& figure : has_rolls ? rollFigures(document) : workFigures(document)) {
    auto* card = new Card;
    card->setAccessibleName(figure.name + ": " + figure.value);
    card->setToolTip(plainTooltip(figure.help));
    card->body()->setSpacing(0);
    card->body()->setContentsMargins(14, 9, 10, 9);
    card->body()->addWidget(new ElidedLabel(figure.name));
    card->body()->addWidget(makeLabel(figure.value, TextStyle::kFigure));
    card->body()->addWidget(new ElidedLabel(figure.remark, TextStyle::kMuted));
    row->addWidget(card);
  }
  return strip;
}

QWidget* makeWhatIfCard(Document& document) {
  const Report& report = document.report();
  const std::uint64_t rolls = report.counts.rolls.value_or(0);
  Card* card = nullptr;
  for (const auto& [change, outcome] : {std::pair("Skipping redundant writes", &report.drop_redundant),
                                        std::pair("Sorting draws by state", &report.sort_by_state)}) {
    if (!report.starvation || !*outcome || (*outcome)->rolls >= rolls) {
      continue;
    }
    if (card == nullptr) {
      card = new Card("What would help");
      card->header()->addWidget(
          makeButton("Before and after", ButtonStyle::kLink, [&document] { document.showPane("what-if"); }));
      card->header()->addWidget(makeBasisBadge(Basis::kModelled));
    }
    const std::int64_t saved = report.starvation->light.total_cycles - (*outcome)->light.total_cycles;
    card->body()->addWidget(makeParagraph(QString("%1 would leave %2 of %3, and save %4 in the light run.")
                                              .arg(change, countText((*outcome)->rolls), countText(rolls, "roll"),
                                                   saved > 0 ? document.cyclesText(saved) : "no time")));
    if (!(*outcome)->advice.empty()) {
      const QString advice = toQString((*outcome)->advice.front());
      card->body()->addWidget(makeParagraph(advice.left(1).toUpper() + advice.mid(1) + '.', TextStyle::kMuted));
    }
  }
  if (card != nullptr) {
    card->body()->addStretch();
  }
  return card;
}

QWidget* makeGroupsCard(const Document& document) {
  const Report& report = document.report();
  const auto has_named = [](const std::vector<GroupCause>& groups) {
    return std::any_of(groups.begin(), groups.end(),
                       [](const GroupCause& group) { return group.id != 0 && group.rolls > 0; });
  };
  const bool by_label = has_named(report.labels);
  if (!by_label && !has_named(report.pipelines)) {
    return nullptr;
  }
  auto* card = new Card("Where the rolls are", "The costliest first. Time lost is modelled, in the light run.");
  QGridLayout* grid = addGrid(*card, 0);
  grid->setColumnStretch(1, 1);
  const auto add_row = [grid](const QStringList& cells, TextStyle style) {
    const int row = grid->rowCount();
    for (int column = 0; column < cells.size(); ++column) {
      grid->addWidget(column < 2 ? new ElidedLabel(cells[column], style) : makeLabel(cells[column], style), row, column,
                      column < 2 ? Qt::Alignment() : Qt::AlignRight);
    }
  };
  add_row({by_label ? "Label" : "Pipeline", "Mostly", "Draws", "Rolls", "Lost (modelled)"}, TextStyle::kMuted);
  std::size_t shown = 0;
  for (const GroupCause& group : by_label ? report.labels : report.pipelines) {
    if (group.rolls > 0 && ++shown <= kGroupsShown) {
      add_row({group.name.empty() ? "(none)" : toQString(group.name), toQString(describeStates(group.states, 2)),
               countText(group.draws), countText(group.rolls), lostText(document, group.lost_cycles)},
              TextStyle::kBody);
    }
  }
  return card;
}

QWidget* makeCaptureCard(const Document& document) {
  const Capture& capture = document.capture();
  auto* card = new Card("About this capture");
  QGridLayout* grid = addGrid(*card, 1);
  addFact(*grid, "File", document.source().title() + " (" + toQString(capture.format) + ")");
  addFact(*grid, "Program", toQString(capture.info.program));
  addFact(*grid, "GPU", deviceText(capture));
  addFact(*grid, "Driver", toQString(capture.info.driver));
  addFact(*grid, "Counted on", toQString(capture.info.counting_device));
  if (capture.trace) {
    addFact(*grid, "Timing", "from the thread trace");
  } else if (capture.info.timing != rscap::Timing::kNone) {
    addFact(*grid, "Timing",
            capture.info.timing == rscap::Timing::kFull ? "full: each event was stamped" : "light: overlap is kept");
  }
  addFact(*grid, "Distortion", toQString(capture.info.distortion));
  QStringList counts;
  Counts::forEach([&](const char*, const char* words, Count Counts::*member) {
    if (const Count count = document.report().counts.*member) {
      counts << QString(words).toLower().replace(' ', QChar::Nbsp) + QChar::Nbsp + countText(*count);
    }
  });
  addFact(*grid, "Counts", counts.join("  ·  "));
  QStringList absent;
  for (const RuleStatus& status : document.report().rules) {
    if (status.coverage == Coverage::kChecked && document.report().find(status.rule->id) == nullptr) {
      absent << toQString(status.rule->title);
    }
  }
  addFact(*grid, "Looked for, not found", absent.join("  ·  "));
  constexpr std::size_t kMaxNotes = 12;
  for (std::size_t i = 0; i < std::min(capture.notes.size(), kMaxNotes); ++i) {
    addFact(*grid, capture.notes[i].damage ? "Damage" : "Note", toQString(capture.notes[i].text));
  }
  return card;
}

}  // namespace rollscope::ui
