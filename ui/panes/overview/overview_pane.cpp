#include "ui/panes/overview/overview_pane.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>

#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/panes/overview/overview_cards.h"
#include "ui/panes/overview/overview_charts.h"
#include "ui/panes/passes/pass_bar.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kChartHeight = 185;
constexpr int kWidestPage = 1500;

Card* chartCard(ChartView* chart, const QString& help, Basis basis) {
  auto* card = new Card(chart->accessibleName(), help);
  card->header()->addWidget(makeBasisBadge(basis));
  chart->setFixedHeight(kChartHeight);
  card->body()->addWidget(chart);
  return card;
}

// Side by side, leaving out those that are null. The first of three gets more room, for its long labels.
void addRow(QVBoxLayout& rows, std::vector<QWidget*> cards) {
  std::erase(cards, nullptr);
  if (cards.empty()) {
    return;
  }
  auto* row = new QHBoxLayout;
  for (QWidget* card : cards) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->addWidget(card, card == cards.front() && cards.size() == 3 ? 4 : 3);
  }
  rows.addLayout(row);
}

// Where the time goes comes first, two abreast, and what was checked last.
void addTables(QVBoxLayout& rows, Document& document) {
  std::vector<Table> tables = factTables(document.report().sections);
  tables.push_back(makeTable("rules", document.snapshot().tableSource()).value_or(Table{}));
  // A trace's waves by pipeline have its times too.
  if (findFactTable(document.report().sections, "pipeline-waves") != nullptr) {
    std::erase_if(tables, [](const Table& table) { return table.id == "pipeline-times"; });
  }
  std::vector<QWidget*> times;
  std::vector<QWidget*> others;
  for (const Table& table : tables) {
    // The System pane has the other names and values, and passes have a pane of their own.
    if (!table.is_pairs && !table.columnOf("pass")) {
      (table.columnOf("total_ns") ? times : others).push_back(makeTableCard(document, table));
    }
  }
  times.resize(times.size() + times.size() % 2);
  for (std::size_t first = 0; first < times.size(); first += 2) {
    addRow(rows, {times[first], times[first + 1]});
  }
  for (QWidget* card : others) {
    addRow(rows, {card});
  }
}

}  // namespace

OverviewPane::OverviewPane(Document& document) : Pane(document), scroll_(makeScrollArea(new QWidget)) {
  scroll_->setAccessibleName("Overview page");
  column()->addWidget(scroll_);
  setFocusProxy(scroll_);
}

void OverviewPane::rebuild() {
  job_.cancel();
  in_flight_ = nullptr;
  charted_frame_.reset();

  auto* page = new QWidget;
  QVBoxLayout* rows = makeSheet(page, kWidestPage);
  addRow(*rows, {makePassBar(document())});
  addRow(*rows, {makeAdviceCard(document())});
  rows->addWidget(makeVerdictBanner(document()));
  rows->addWidget(makeFigures(document()));
  addRow(*rows, {makeFindingsCard(document())});
  addRow(*rows, {makeBoundsCard(document())});
  addRow(*rows, {makeCauseRanks(document()), makeLabelRanks(document()), makePipelineRanks(document())});
  addRow(*rows, {makeInFlightCard(), makeWhatIfCard(document())});
  addTables(*rows, document());
  addRow(*rows, {makePairsCard(factTables({captureFacts(document().capture())}).front())});
  rows->addStretch(1);

  const int scrolled = scroll_->verticalScrollBar()->value();
  scroll_->takeWidget()->deleteLater();
  scroll_->setWidget(page);
  scroll_->verticalScrollBar()->setValue(scrolled);
}

QWidget* OverviewPane::makeInFlightCard() {
  const Report& report = document().report();
  if (!report.contexts || report.counts.draws.value_or(0) == 0) {
    return nullptr;
  }
  in_flight_ = new ChartView(QString("Contexts in flight, of %1").arg(report.contexts->usable));
  Card* card = chartCard(in_flight_, terms::kContext, report.contexts->basis);
  const Gpu* gpu = document().capture().gpu;
  QString banks = QString("Of the %1 banks, 0 holds the clear state and dispatches").arg(kContextBanks);
  if (gpu != nullptr && gpu->family == Family::kGfx10_3) {
    banks += ", and gfx10.3 reserves one more: that is why context 2 stays empty";
  }
  card->body()->addWidget(makeParagraph(banks + '.', TextStyle::kMuted));
  return card;
}

void OverviewPane::showSelection(bool /*reveal*/) {
  const std::size_t frame = document().currentFrame();
  if (in_flight_ == nullptr || document().report().frames.empty() || std::exchange(charted_frame_, frame) == frame) {
    return;
  }
  job_.start([snapshot = document().snapshot(), frame] { return contextsInFlight(snapshot, frame); },
             [this](const InFlight& busy) { fillInFlightChart(*in_flight_, busy); });
}

}  // namespace rollscope::ui
