#include "ui/panes/overview/system_pane.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QScrollArea>

#include "core/analysis/waves/trace_facts.h"
#include "ui/document/event_text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct FactCard {
  QString title;
  std::vector<std::pair<QString, QString>> rows;

  void add(const QString& name, const QString& value) {
    if (!value.isEmpty()) {
      rows.emplace_back(name, value);
    }
  }
};

// Each group that is meant for people becomes a card.
void addFactCards(const QString& title, const Fact::Group& facts, std::vector<FactCard>& cards) {
  const std::size_t own = cards.size();
  cards.push_back({title});
  for (const Fact& fact : facts) {
    const QString label = toQString(fact.label);
    if (label.isEmpty()) {
      continue;
    }
    if (const auto* group = std::get_if<Fact::Group>(&fact.value)) {
      addFactCards(label, *group, cards);
    } else if (const auto* number = std::get_if<std::int64_t>(&fact.value)) {
      cards[own].add(label, countText(*number));
    } else if (const auto* text = std::get_if<std::string>(&fact.value)) {
      cards[own].add(label, toQString(*text));
    }
  }
}

FactCard captureCard(const Capture& capture) {
  FactCard card{"Capture"};
  card.add("File", toQString(capture.file));
  card.add("Format", toQString(capture.format));
  card.add("Device", deviceText(capture));
  card.add("Driver", toQString(capture.info.driver));
  card.add("Program", toQString(capture.info.program));
  card.add("Work counted on", toQString(capture.info.counting_device));
  card.add("Timing", toQString(capture.info.distortion));
  for (const rscap::Note& note : capture.notes) {
    card.add(note.damage ? "Damage" : "Note", toQString(note.text));
  }
  return card;
}

FactCard modelCard(const Gpu& gpu) {
  FactCard card{"GPU, as modelled"};
  card.add("Family", toQString(familyName(gpu.family)));
  card.add("Shader engines", countText(gpu.shader_engines));
  card.add("Shader clock (MHz)", countText(gpu.clock_mhz));
  card.add("Pixels a cycle", countText(gpu.pixelsPerCycle()));
  card.add("Context banks for draws", countText(usableBanks(gpu.family).size()));
  return card;
}

std::vector<FactCard> factCardsOf(const Capture& capture) {
  std::vector<FactCard> cards{captureCard(capture)};
  if (capture.trace) {
    addFactCards({}, trace::traceSections(*capture.trace), cards);
  } else if (capture.gpu != nullptr) {
    cards.push_back(modelCard(*capture.gpu));
  }
  std::erase_if(cards, [](const FactCard& card) { return card.rows.empty(); });
  return cards;
}

QWidget* makeFactCard(const FactCard& facts) {
  auto* card = new Card(facts.title);
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(4);
  grid->setColumnStretch(0, 2);
  grid->setColumnStretch(1, 3);
  for (const auto& [name, value] : facts.rows) {
    const int row = grid->count() / 2;
    for (QLabel* label : {makeParagraph(name, TextStyle::kMuted), makeParagraph(value)}) {
      // So that every card has the same columns, and a long path cannot widen one.
      label->setSizePolicy(QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred));
      label->setWordWrap(true);
      label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
      grid->addWidget(label, row, grid->count() % 2);
    }
  }
  card->body()->addLayout(grid);
  return card;
}

}  // namespace

void SystemPane::rebuild() {
  constexpr int kGapPx = 12;
  auto* content = new QWidget;
  auto* row = new QHBoxLayout(content);
  row->setContentsMargins(kGapPx, kGapPx, kGapPx, kGapPx);
  row->setSpacing(kGapPx);
  std::array<std::pair<std::size_t, QVBoxLayout*>, 2> columns{{{0, new QVBoxLayout}, {0, new QVBoxLayout}}};
  for (const FactCard& card : factCardsOf(document().capture())) {
    auto& [lines, shorter] = columns[columns[1].first < columns[0].first ? 1 : 0];
    shorter->addWidget(makeFactCard(card));
    lines += card.rows.size() + 3;
  }
  for (const auto& [lines, cards] : columns) {
    cards->addStretch();
    row->addLayout(cards, 1);
  }
  delete page_;
  page_ = makeScrollArea(content);
  column()->addWidget(page_);
}

}  // namespace rollscope::ui
