#include "ui/panes/shaders/shaders_pane.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QSplitter>
#include <algorithm>
#include <functional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "capture_format/support/text.h"
#include "core/analysis/shaders/traced_shaders.h"
#include "ui/panes/shaders/isa_view.h"
#include "ui/tables/table_widget.h"
#include "ui/theme/icons.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

QString shaderTitle(const ShaderUse& shader) {
  return toQString(shader.pipeline) + ", " + toQString(shaderStageName(shader.stage)).replace('_', ' ');
}

std::vector<Legend::Entry> mixLegend(const Listing& listing) {
  std::vector<Legend::Entry> entries;
  const auto counts = countByClass(listing);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (const auto word = static_cast<IsaWord>(index); counts[index] > 0) {
      entries.push_back(
          {countText(counts[index]) + ' ' + toQString(isaClassName(word)), [word] { return isaColor(word); }});
    }
  }
  return entries;
}

}  // namespace

ShadersPane::ShadersPane(Document& document)
    : Pane(document),
      shaders_(new TableWidget(document, "Shaders")),
      caption_(new ElidedLabel({}, TextStyle::kStrong, Qt::ElideLeft)),
      mix_(new Legend),
      matches_(makeLabel({}, TextStyle::kMuted)),
      search_(new QLineEdit),
      code_(new IsaView),
      lack_(new ElidedLabel({}, TextStyle::kMuted)) {
  shaders_->addControl(lack_, 2);
  column()->addWidget(makeSplitter(Qt::Vertical, {shaders_, makeCodeSide()}, {380, 620}));
  setFocusProxy(shaders_);
  connect(shaders_, &TableWidget::filled, this, &ShadersPane::chooseShader);
  connect(shaders_, &TableWidget::currentRowChanged, this, &ShadersPane::showCode);
}

QWidget* ShadersPane::makeCodeSide() {
  search_->setAccessibleName("Search the code");
  search_->setPlaceholderText("Search the code");
  search_->setToolTip("Enter goes to the next match, and Shift+Enter to the one before");
  search_->addAction(makeIcon(Glyph::kSearch), QLineEdit::LeadingPosition);
  search_->setClearButtonEnabled(true);
  search_->setFixedWidth(fontMetrics().horizontalAdvance('0') * 22);
  connect(search_, &QLineEdit::textChanged, this, &ShadersPane::markMatches);
  connect(search_, &QLineEdit::returnPressed, this,
          [this] { goToMatch(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
  return code_side_ = makeStack(new PaneBar({{caption_}, {mix_, 1}, {matches_}, {search_}}), code_);
}

void ShadersPane::rebuild() {
  listed_ = document().snapshot();
  const std::vector<ShaderUse>& all = listed_.report->shaders;
  const bool any_code = std::any_of(all.begin(), all.end(), std::mem_fn(&ShaderUse::hasIsa));
  code_side_->setVisible(any_code);
  lack_->setText(any_code ? countText(all.size(), "shader") : "For their code, record a Vulkan program with --isa.");
  shaders_->setTable("shaders");
}

void ShadersPane::showSelection(bool reveal) {
  if (reveal && document().selection().event) {
    chooseShader();
  }
}

void ShadersPane::chooseShader() {
  const std::optional<EventIndex> event = document().selection().event;
  const EventRef place = event ? document().capture().locate(*event) : EventRef();
  const PipelineId id = place.block != nullptr ? valueAt(place.block->events.pipeline, place.row) : 0;
  const std::string pipeline = id != 0 ? document().capture().names.pipelineName(id) : std::string();
  const std::vector<ShaderUse>& all = listed_.report->shaders;
  const auto rank = [&, current = shaders_->currentRow()](std::size_t row) {
    const ShaderUse* shader = row < all.size() ? &all[row] : nullptr;
    return std::tuple(shader != nullptr && (shader->pipeline == pipeline || shader->first_event == event),
                      row == current, shader != nullptr && shaderTitle(*shader) == chosen_);
  };
  const std::span<const std::size_t> rows = shaders_->grid().table().lines();
  const auto best =
      std::max_element(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
  shaders_->showLine(static_cast<int>(best - rows.begin()));
  showCode();
}

void ShadersPane::showCode() {
  const std::optional<std::size_t> row = shaders_->currentRow();
  const ShaderUse* shader = row && *row < listed_.report->shaders.size() ? &listed_.report->shaders[*row] : nullptr;
  const ShaderUse wanted = shader != nullptr ? *shader : ShaderUse();
  chosen_ = shader != nullptr ? shaderTitle(wanted) : chosen_;
  caption_->setText(shader == nullptr ? QString()
                                      : chosen_ + (wanted.hasIsa() ? "" : ": the capture has no code for it"));
  if (wanted.compiled != shown_.compiled || wanted.program != shown_.program) {
    shown_ = wanted;
    job_.start(
        [wanted] {
          return parseListing(assemblyOf({&wanted, 1}).front());
        },
        [this](Listing listing) { present(std::move(listing)); });
  }
}

void ShadersPane::present(Listing listing) {
  code_->setListing(
      std::move(listing),
      {{.title = "Line", .width_digits = 5, .text = [](std::size_t line) { return QString::number(line + 1); }},
       {.title = "Encoding",
        .width_digits = 18,
        .text = [this](std::size_t line) { return toQString(code_->listing()[line].comment); },
        .alignment = Qt::AlignLeft,
        .after_code = true}});
  mix_->setEntries(mixLegend(code_->listing()));
  markMatches();
}

void ShadersPane::markMatches() {
  const std::string wanted = lowerCase(search_->text().trimmed().toStdString());
  std::vector<std::size_t> lines;
  for (std::size_t line = 0; !wanted.empty() && line < code_->listing().size(); ++line) {
    if (contains(lowerCase(code_->listing()[line].code), wanted)) {
      lines.push_back(line);
    }
  }
  matches_->setText(wanted.empty() ? QString() : lines.empty() ? "No match" : countText(lines.size(), "match"));
  code_->setMarks(std::move(lines));
}

void ShadersPane::goToMatch(bool forward) {
  const std::vector<std::size_t>& lines = code_->marks();
  if (!lines.empty()) {
    const std::optional<std::size_t> current = code_->currentLine();
    const std::size_t next =
        std::lower_bound(lines.begin(), lines.end(), current ? *current + (forward ? 1 : 0) : 0) - lines.begin();
    code_->goToLine(lines[(forward ? next : next + lines.size() - 1) % lines.size()]);
  }
}

}  // namespace rollscope::ui
