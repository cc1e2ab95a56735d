// The causes, labels and pipelines that roll most dearly, as bars that lead to their events.

#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "ui/document/event_text.h"
#include "ui/document/part_button.h"
#include "ui/document/scope_actions.h"
#include "ui/panes/overview/overview_cards.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kRanksShown = 5;
constexpr std::size_t kCausesShown = 4;

struct Rank {
  QString name;
  Scope part;  // the whole for a cause
  std::uint64_t rolls = 0;
  double lost_cycles = 0;
  std::function<void()> follow;
};

// A cause's words are long, and take a second line where they need it.
class RankBar : public PartButton {
 public:
  RankBar(Document& document, const Rank& rank, QString figures, double share)
      : PartButton(document, rank.part), figures_(std::move(figures)), share_(share), wraps_(rank.part.isWhole()) {
    setAccessibleName(rank.name);
    setAccessibleDescription(figures_);
    setToolTip(plainTooltip(wraps_ ? rank.name : "Show the events of " + toQString(rank.part.text())));
    fitHeight();
    connect(this, &QAbstractButton::clicked, &document, rank.follow);
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { fitHeight(); }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (underMouse() || hasFocus()) {
      painter.fillRect(rect(), theme().selection);
    }
    const QRect line = rect().adjusted(4, 3, -4, -12);
    painter.setPen(theme().text);
    painter.drawText(line, Qt::AlignRight | Qt::AlignBottom, figures_);
    painter.setPen(theme().accent);
    const QString name = accessibleName();
    // The first of two lines ends at a space.
    const QString first = hasTwoLines() ? fontMetrics().elidedText(name, Qt::ElideRight, line.width()) : QString();
    const qsizetype wrap = first == name ? name.size() : first.lastIndexOf(' ') + 1;
    painter.drawText(line, Qt::AlignTop, name.left(wrap));
    painter.drawText(line, Qt::AlignBottom, fontMetrics().elidedText(name.mid(wrap), Qt::ElideRight, room()));
    painter.fillRect(QRectF(line.left(), height() - 9, line.width(), 5), theme().grid);
    painter.fillRect(QRectF(line.left(), height() - 9, line.width() * share_, 5), theme().rainbow[5]);
  }

 private:
  // For words, beside the figures.
  int room() const { return width() - fontMetrics().horizontalAdvance(figures_) - 18; }
  bool hasTwoLines() const { return wraps_ && fontMetrics().horizontalAdvance(accessibleName()) >= room(); }
  void fitHeight() { setFixedHeight(fontMetrics().height() * (hasTwoLines() ? 2 : 1) + 15); }

  QString figures_;
  double share_;
  bool wraps_;
};

// Adds up the labels at the outermost depth where they differ.
std::vector<GroupCause> outerLabels(const std::vector<GroupCause>& labels) {
  std::map<std::string, GroupCause> outer;
  bool goes_deeper = true;
  for (std::size_t depth = 0; outer.size() < 2 && std::exchange(goes_deeper, false); ++depth) {
    outer.clear();
    for (const GroupCause& label : labels) {
      const std::vector<Scope> parts = partsOfLabel(label.name);
      if (label.rolls > 0 && !parts.empty()) {
        const std::string path = parts[std::min(depth, parts.size() - 1)].label.value_or("");
        GroupCause& sum = outer[path];
        sum.name = path;
        sum.rolls += label.rolls;
        sum.lost_cycles += label.lost_cycles;
        goes_deeper |= depth + 1 < parts.size();
      }
    }
  }
  std::vector<GroupCause> sums;
  sums.reserve(outer.size());
  for (const auto& [path, sum] : outer) {
    sums.push_back(sum);
  }
  std::stable_sort(sums.begin(), sums.end(), [](const GroupCause& a, const GroupCause& b) {
    return std::tie(a.lost_cycles, a.rolls) > std::tie(b.lost_cycles, b.rolls);
  });
  return sums;
}

Card* makeRanks(Document& document, const QString& title, const std::vector<Rank>& ranks) {
  if (ranks.empty()) {
    return nullptr;
  }
  const bool loses = document.report().starvation && ranks.front().lost_cycles >= 1;
  auto* card = new Card(title, "Rolls are counted. The time that they lose is that of the model's light run.");
  card->header()->addWidget(makeBasisBadge(loses ? Basis::kModelled : document.capture().countBasis()));
  card->body()->setSpacing(6);
  const auto weight = [loses](const Rank& rank) { return loses ? rank.lost_cycles : static_cast<double>(rank.rolls); };
  for (const Rank& rank : ranks) {
    const QString lost =
        loses && rank.lost_cycles >= 1 ? " · " + document.cyclesText(std::llround(rank.lost_cycles)) + " lost" : "";
    card->body()->addWidget(new RankBar(document, rank, countText(rank.rolls, "roll") + lost,
                                        std::min(weight(rank) / weight(ranks.front()), 1.0)));
  }
  card->body()->addStretch();
  return card;
}

std::vector<Rank> ranksOfGroups(Document& document, const std::vector<GroupCause>& groups,
                                std::optional<std::string> Scope::*member) {
  std::vector<Rank> ranks;
  for (const GroupCause& group : groups) {
    if (group.rolls > 0 && !group.name.empty() && ranks.size() < kRanksShown) {
      Scope part;
      part.*member = group.name;
      ranks.push_back({partText(part).section(' ', 1), part, group.rolls, group.lost_cycles,
                       [&document, part] { showEventsOf(document, part); }});
    }
  }
  return ranks;
}

}  // namespace

QWidget* makeCauseRanks(Document& document) {
  const std::vector<Habit>& habits = document.report().habits;
  std::vector<Rank> ranks;
  for (const Habit& habit : std::span(habits).first(std::min(habits.size(), kCausesShown))) {
    const QString words = toQString(habit.words).simplified();
    ranks.push_back({words, {}, habit.rolls, habit.lost_cycles, [&document, words] { showRollsOf(document, words); }});
  }
  Card* const card = makeRanks(document, "Top causes of rolls", ranks);
  if (card != nullptr) {
    card->header()->insertWidget(
        1, makeButton("All causes", ButtonStyle::kLink, [&document] { document.showPane("rolls"); }));
  }
  return card;
}

QWidget* makeLabelRanks(Document& document) {
  return makeRanks(document, "Rolls by label",
                   ranksOfGroups(document, outerLabels(document.report().labels), &Scope::label));
}

QWidget* makePipelineRanks(Document& document) {
  return makeRanks(document, "Rolls by pipeline",
                   ranksOfGroups(document, document.report().pipelines, &Scope::pipeline));
}

}  // namespace rollscope::ui
