// The labels and pipelines that roll most dearly, as bars that lead to their events.

#include <QPainter>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "ui/document/event_text.h"
#include "ui/document/part_button.h"
#include "ui/document/scope_actions.h"
#include "ui/panes/overview/overview_cards.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kRanksShown = 5;

class RankBar : public PartButton {
 public:
  RankBar(Document& document, const Scope& part, QString figures, double share)
      : PartButton(document, part), figures_(std::move(figures)), share_(share) {
    setAccessibleName(partText(part).section(' ', 1));
    setAccessibleDescription(figures_);
    setToolTip(plainTooltip("Show the events of " + toQString(part.text())));
    setFixedHeight(fontMetrics().height() + 15);
    connect(this, &QAbstractButton::clicked, &document, [&document, part] { showEventsOf(document, part); });
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (underMouse() || hasFocus()) {
      painter.fillRect(rect(), theme().selection);
    }
    const QRect line = rect().adjusted(4, 3, -4, -12);
    painter.setPen(theme().text);
    painter.drawText(line, Qt::AlignRight, figures_);
    painter.setPen(theme().accent);
    const int room = line.width() - fontMetrics().horizontalAdvance(figures_) - 10;
    painter.drawText(line, Qt::AlignLeft, fontMetrics().elidedText(accessibleName(), Qt::ElideRight, room));
    painter.fillRect(QRectF(line.left(), height() - 9, line.width(), 5), theme().grid);
    painter.fillRect(QRectF(line.left(), height() - 9, line.width() * share_, 5), theme().rainbow[5]);
  }

 private:
  QString figures_;
  double share_;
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

QWidget* makeRanks(Document& document, const QString& title, std::vector<GroupCause> groups,
                   std::optional<std::string> Scope::*member) {
  std::erase_if(groups, [](const GroupCause& group) { return group.rolls == 0 || group.name.empty(); });
  if (groups.empty()) {
    return nullptr;
  }
  const Report& report = document.report();
  const bool loses = report.starvation && groups.front().lost_cycles >= 1;
  auto* card = new Card(title, "Rolls are counted. The time that they lose is that of the model's light run.");
  card->header()->addWidget(makeBasisBadge(loses ? Basis::kModelled : document.capture().countBasis()));
  card->body()->setSpacing(6);
  groups.resize(std::min(groups.size(), kRanksShown));
  const auto weight = [loses](const GroupCause& group) {
    return loses ? group.lost_cycles : static_cast<double>(group.rolls);
  };
  for (const GroupCause& group : groups) {
    Scope part;
    part.*member = group.name;
    const QString lost =
        loses && group.lost_cycles >= 1 ? " · " + document.cyclesText(std::llround(group.lost_cycles)) + " lost" : "";
    card->body()->addWidget(
        new RankBar(document, part, countText(group.rolls, "roll") + lost, weight(group) / weight(groups.front())));
  }
  card->body()->addStretch();
  return card;
}

}  // namespace

QWidget* makeLabelRanks(Document& document) {
  return makeRanks(document, "Rolls by label", outerLabels(document.report().labels), &Scope::label);
}

QWidget* makePipelineRanks(Document& document) {
  return makeRanks(document, "Rolls by pipeline", document.report().pipelines, &Scope::pipeline);
}

}  // namespace rollscope::ui
