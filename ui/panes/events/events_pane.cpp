#include "ui/panes/events/events_pane.h"

#include <QBoxLayout>
#include <QComboBox>

#include "core/analysis/events/event_tree.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct Preset {
  const char* title;
  const char* help;
  const char* filter;
  const char* longest_first_by;
  const char* group_by;
};

constexpr Preset kPresets[] = {
    {"Labels", "A tree of the labels, with their totals", "", "", "label"},
    {"Pipelines", "Time, stalls and rolls for each pipeline", "kind != barrier", "cost_ns", "pipeline"},
    {"All", "Every event, in order", "", "", ""},
    {"Most expensive", "Draws and dispatches, the longest with its stall first", "kind != barrier", "cost_ns", ""},
    {"Barriers", "Waits for earlier work, the longest first", "kind = barrier", "duration_ns", ""}};
constexpr int kPresetOfAll = 2;

}  // namespace

EventsPane::EventsPane(Document& document) : Pane(document), table_(new TableWidget(document, "Events")) {
  QStringList titles;
  QStringList help;
  for (const Preset& preset : kPresets) {
    titles << preset.title;
    help << preset.help;
  }
  auto* presets = new SegmentedControl("Which events to list", titles, help);
  auto* group_by = new QComboBox;
  group_by->setAccessibleName("Group by");
  group_by->addItem("No groups", "");
  for (const char* key : {"label", "pass", "pipeline", "context", "submit", "frame", "name", "cause"}) {
    group_by->addItem(QString("Group by ") + key, key);
  }
  connect(group_by, &QComboBox::currentIndexChanged, this, [this, group_by] {
    TableWidget::Arrangement wanted = table_->arrangement();
    wanted.group_by = group_by->currentData().toString().toStdString();
    table_->arrange(wanted);
  });
  connect(presets, &SegmentedControl::chosen, this, [this, group_by](int index) {
    const Preset& preset = kPresets[index];
    group_by->setCurrentIndex(group_by->findData(preset.group_by));
    table_->setFilter(preset.filter);
    table_->arrange({preset.longest_first_by, true, preset.group_by});
  });
  // It opens on the tree where there are labels.
  const int first = document.hasSnapshot() && document.capture().names.labelCount() > 0 ? 0 : kPresetOfAll;
  presets->setCurrent(first);
  emit presets->chosen(first);
  keepChoice(presets);
  keepChoice(group_by);
  table_->addControl(presets);
  table_->addControl(group_by);
  column()->addWidget(table_);
  setFocusProxy(table_);
}

void EventsPane::rebuild() {
  table_->setTable([source = document().snapshot().tableSource()] { return eventsForTree(source); });
}

}  // namespace rollscope::ui
