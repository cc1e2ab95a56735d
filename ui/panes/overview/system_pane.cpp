#include "ui/panes/overview/system_pane.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ui/panes/overview/overview_cards.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

Fact modelFacts(const Gpu& gpu) {
  return {"", "GPU, as modelled",
          Fact::Group{{"", "Family", std::string(familyName(gpu.family))},
                      {"", "Shader engines", static_cast<std::int64_t>(gpu.shader_engines)},
                      {"", "Shader clock (MHz)", static_cast<std::int64_t>(gpu.clock_mhz)},
                      {"", "Pixels a cycle", static_cast<std::int64_t>(gpu.pixelsPerCycle())},
                      {"", "Context banks for draws", static_cast<std::int64_t>(usableBanks(gpu.family).size())}}};
}

// The overview has the tables among the report's sections.
std::vector<Table> pairsOf(const Capture& capture, const Report& report) {
  Fact::Group groups{captureFacts(capture)};
  if (capture.info.timing != rscap::Timing::kNone) {  // then it stands with the GPU's time
    std::erase_if(std::get<Fact::Group>(groups.front().value),
                  [](const Fact& fact) { return fact.label == "Distortion"; });
  }
  groups.insert(groups.end(), report.sections.begin(), report.sections.end());
  if (capture.gpu != nullptr && !capture.trace) {
    groups.push_back(modelFacts(*capture.gpu));
  }
  std::vector<Table> tables = factTables(groups);
  std::erase_if(tables, [](const Table& table) { return !table.is_pairs; });
  return tables;
}

}  // namespace

void SystemPane::rebuild() {
  constexpr int kGapPx = 12;
  auto* content = new QWidget;
  auto* row = new QHBoxLayout(content);
  row->setContentsMargins(kGapPx, kGapPx, kGapPx, kGapPx);
  row->setSpacing(kGapPx);
  std::array<std::pair<std::size_t, QVBoxLayout*>, 2> columns{{{0, new QVBoxLayout}, {0, new QVBoxLayout}}};
  for (const Table& pairs : pairsOf(document().capture(), document().report())) {
    auto& [lines, shorter] = columns[columns[1].first < columns[0].first ? 1 : 0];
    shorter->addWidget(makePairsCard(pairs));
    lines += pairs.rows + 3;
  }
  for (const auto& [lines, cards] : columns) {
    cards->addStretch(1);
    row->addLayout(cards, 1);
  }
  delete page_;
  page_ = makeScrollArea(content);
  page_->setAccessibleName("System page");
  column()->addWidget(page_);
  setFocusProxy(page_);
}

}  // namespace rollscope::ui
