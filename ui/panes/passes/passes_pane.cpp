#include "ui/panes/passes/passes_pane.h"

#include <QBoxLayout>
#include <QRegularExpression>
#include <QSplitter>
#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>
#include <utility>

#include "core/analysis/frame/pass_parts.h"
#include "ui/document/pass_text.h"
#include "ui/document/scope_actions.h"
#include "ui/panes/passes/pass_bar.h"
#include "ui/panes/passes/picture_view.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::array kPartTables{"targets", "barriers", "pipeline-costs", "draw-costs"};

std::optional<std::uint32_t> passInRow(const Table& table, std::size_t row) {
  return partOfRow(table, row).value_or(Scope()).pass;
}

std::optional<std::uint32_t> selectedPass(const Document& document) {
  const std::optional<EventIndex> event = document.selection().event;
  return event ? passOfEvent(document.capture(), *event) : std::nullopt;
}

}  // namespace

PassesPane::PassesPane(Document& document)
    : Pane(document),
      bar_place_(new QVBoxLayout),
      passes_(new TableWidget(document, "Render passes")),
      caption_(new ElidedLabel({}, TextStyle::kStrong)),
      topic_(new SegmentedControl("What to list", {"Targets", "Barriers", "Pipelines", "Draws"},
                                  {"The images that are drawn to", "Those within the pass, and since the one before",
                                   "The costliest first, with what bounds each", "Likewise"})),
      reach_(new SegmentedControl("Of which passes", {"This pass", "All"})),
      parts_(new TableWidget(document, "Parts of the pass")),
      picture_(new PictureView) {
  keepChoice(topic_);
  keepChoice(reach_);
  passes_->addControl(new ElidedLabel("A pass is a run of draws into the same targets", TextStyle::kMuted), 3);
  parts_->addControl(caption_, 2);
  parts_->addControl(topic_);
  parts_->addControl(reach_);
  column()->addLayout(bar_place_);
  QWidget* const below = makeSplitter(Qt::Horizontal, {parts_, picture_}, {7400, 2600});
  column()->addWidget(makeSplitter(Qt::Vertical, {passes_, below}, {5500, 4500}), 1);
  setFocusProxy(passes_);

  connect(passes_, &TableWidget::filled, this, &PassesPane::choosePass);
  connect(passes_, &TableWidget::currentRowChanged, this, [this] {
    const std::optional<std::size_t> row = passes_->currentRow();
    const Table& table = passes_->grid().table().view()->table;
    const std::optional<std::uint32_t> pass = row ? passInRow(table, *row) : chosen_;
    if (row) {
      showPicture(table.event(*row));
    }
    if (std::exchange(chosen_, pass) != pass && reach_->current() == 0) {
      listParts();
    }
  });
  for (const SegmentedControl* control : {topic_, reach_}) {
    connect(control, &SegmentedControl::chosen, this, &PassesPane::listParts);
  }
}

void PassesPane::rebuild() {
  if (const QLayoutItem* old_bar = bar_place_->itemAt(0)) {
    old_bar->widget()->hide();
    old_bar->widget()->deleteLater();
    delete bar_place_->takeAt(0);
  }
  QWidget* const bar = makePassBar(document());
  bar_place_->setContentsMargins(bar != nullptr ? QMargins(8, 8, 8, 8) : QMargins());
  if (bar != nullptr) {
    bar_place_->addWidget(bar);
  }
  passes_->setTable([source = document().snapshot().tableSource()] {
    return makeTable("passes", source).map([](Table&& table) {
      table.order = {"pass", "frame", "name", "rank", "bound", "measured_ns", "light_ns", "draws", "rolls", "lost_ns"};
      return std::move(table);
    });
  });
  // Only packets tell a pass's targets, barriers and costs.
  parts_->parentWidget()->setVisible(document().report().contexts.has_value());
  picture_->setVisible(hasPictures(document().capture()));
  chosen_.reset();
  listParts();
}

void PassesPane::showSelection(bool reveal) {
  if (reveal) {
    choosePass();
  }
}

// That of the selected event; else the same as before, or the first in rank of the frame.
void PassesPane::choosePass() {
  const TableView& view = *passes_->grid().table().view();
  const std::optional<std::uint32_t> selected = selectedPass(document());
  const std::optional<std::uint32_t> wanted = selected ? selected : chosen_;
  const Report& report = document().report();
  const std::optional<std::size_t> place = document().selection().frame;
  const std::uint32_t frame = place ? report.frames[*place].frame : report.longest_frame.frame;
  const auto number = [&](std::size_t row, std::string_view key) {
    return view.table.cell(row, view.table.columnOf(key).value_or(0)).number();
  };
  const auto merit = [&](std::size_t row) {
    return std::tuple(passInRow(view.table, row) == wanted, number(row, "frame") == static_cast<double>(frame),
                      number(row, "rank") == 1.0, number(row, "draws"));
  };
  if (!view.rows.empty()) {
    passes_->showRow(*std::max_element(view.rows.begin(), view.rows.end(),
                                       [&](std::size_t a, std::size_t b) { return merit(a) < merit(b); }));
  }
}

void PassesPane::showPicture(std::optional<EventIndex> first_event) {
  const Capture& capture = document().capture();
  const QImage image = first_event ? passPicture(capture, *first_event) : QImage();
  picture_->setPicture(
      image, image.isNull() ? "No picture was kept of this pass"
                            : "Its first target, as drawn by " +
                                  toQString(capture.info.counting_device).section(QRegularExpression(",| \\("), 0, 0));
}

void PassesPane::listParts() {
  const bool of_all = reach_->current() == 1;
  caption_->setText(of_all ? "All passes" : chosen_ ? QString("Pass %1").arg(*chosen_) : QString());
  parts_->setTable(
      [source = document().snapshot().tableSource(), id = kPartTables.at(topic_->current()), of_all, pass = chosen_] {
        Result<Table> table = of_all ? makeTable(id, source) : pass ? tableForPass(id, source, *pass) : Table{};
        if (table && std::string_view(id) == "targets") {
          table->order = {"pass",        "slot", "image", "width",   "height",          "format",
                          "compression", "load", "store", "samples", "why_uncompressed"};
        } else if (table && std::string_view(id) == "barriers") {
          table->order = {"event", "waits", "flushes", "invalidates", "resources", "driver_work", "pass", "call"};
        }
        return table;
      });
}

}  // namespace rollscope::ui
