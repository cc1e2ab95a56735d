#include "ui/panes/events/events_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QSplitter>
#include <QTreeWidget>

#include "ui/document/event_text.h"
#include "ui/document/table_actions.h"
#include "ui/panes/events/event_table.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct Preset {
  const char* title;
  const char* help;
  const char* filter;
  EventColumn sort_by;
  int grouping;
};

constexpr Preset kPresets[] = {
    {"All", "Every event, in order", "", EventColumn::kIndex, 0},
    {"Most expensive", "Draws and dispatches, the longest first", "kind != barrier", EventColumn::kDuration, 0},
    {"Barriers", "Waits for earlier work, the longest first", "kind = barrier", EventColumn::kDuration, 0},
    {"Pipelines", "Time, stalls and rolls for each pipeline", "kind != barrier", EventColumn::kIndex, 3}};

constexpr std::pair<const char*, std::optional<EventColumn>> kGroupings[] = {
    {"No groups", std::nullopt},
    {"Group by label", EventColumn::kLabel},
    {"Group by context", EventColumn::kContext},
    {"Group by pipeline", EventColumn::kPipeline},
    {"Group by name", EventColumn::kName},
    {"Group by cause", EventColumn::kCause}};

// The longest; a filter reaches the others.
constexpr std::size_t kMaxGroups = 1000;

QString groupName(const EventRows& rows, EventColumn column, std::int64_t value) {
  const QString name = value == kUnknownGroup ? "" : toQString(rows.text(column, value)).simplified();
  if (name.isEmpty()) {
    return QString("(no %1)").arg(toQString(columnName(column)));
  }
  return column == EventColumn::kContext ? "Context " + name : name;
}

}  // namespace

EventsPane::EventsPane(Document& document)
    : Pane(document), groups_(new QTreeWidget), table_(new EventTable(document)), summary_(new ElidedLabel) {
  groups_->setAccessibleName("Groups of events");
  groups_->setHeaderLabels({"Group", "Events", "Duration", "Stall", "Rolls"});
  groups_->setRootIsDecorated(false);
  groups_->setUniformRowHeights(true);
  groups_->header()->setStretchLastSection(false);
  groups_->header()->setDefaultSectionSize(12 * fontMetrics().horizontalAdvance('0'));
  groups_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  groups_->hide();
  addTableActions(*groups_, document);
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(groups_);
  splitter->addWidget(table_);
  splitter->setSizes({400, 600});
  auto* footer = new PaneBar;
  footer->row()->addWidget(summary_, 1);
  column()->addWidget(makeControls());
  column()->addWidget(splitter, 1);
  column()->addWidget(footer);
  setFocusProxy(table_);

  table_->horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
  connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &EventsPane::runQuery);
  connect(table_, &EventTable::eventChosen, this, [this](EventIndex event) { select({.event = event}); });
  connect(table_, &QTableView::activated, this, [this] { this->document().showPane(); });
  connect(groups_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
    const QVariant value = item != nullptr ? item->data(0, Qt::UserRole) : QVariant();
    only_group_ = value.isValid() ? std::optional<std::int64_t>(value.toLongLong()) : std::nullopt;
    runQuery();
  });
}

QWidget* EventsPane::makeControls() {
  QStringList titles;
  QStringList help;
  for (const Preset& preset : kPresets) {
    titles << preset.title;
    help << preset.help;
  }
  preset_ = new SegmentedControl("Which events to list", titles, help);
  filter_ = new QLineEdit;
  filter_->setAccessibleName("Filter the events");
  filter_->setPlaceholderText("Filter, such as stall > 1us");
  filter_->setToolTip(plainTooltip(
      "Terms that must all hold: a column with = != < <= > >= or ~ (contains), the word rolled, or any text.\n"
      "duration > 2us   context = 3   label ~ shadow   redundant"));
  filter_->setClearButtonEnabled(true);
  group_by_ = new QComboBox;
  group_by_->setAccessibleName("Group by");
  for (const auto& grouping : kGroupings) {
    group_by_->addItem(grouping.first);
  }
  connect(preset_, &SegmentedControl::chosen, this, &EventsPane::applyPreset);
  connect(filter_, &QLineEdit::textChanged, this, &EventsPane::runQuery);
  connect(group_by_, &QComboBox::currentIndexChanged, this, [this] {
    only_group_.reset();
    runQuery();
  });
  auto* bar = new PaneBar;
  bar->row()->addWidget(preset_);
  bar->row()->addWidget(filter_, 1);
  bar->row()->addWidget(group_by_);
  return bar;
}

void EventsPane::applyPreset(int index) {
  const Preset& preset = kPresets[index];
  {
    const QSignalBlocker quiet[] = {QSignalBlocker(filter_), QSignalBlocker(group_by_),
                                    QSignalBlocker(table_->horizontalHeader())};
    filter_->setText(preset.filter);
    group_by_->setCurrentIndex(preset.grouping);
    table_->horizontalHeader()->setSortIndicator(static_cast<int>(preset.sort_by), preset.sort_by == EventColumn::kIndex
                                                                                       ? Qt::AscendingOrder
                                                                                       : Qt::DescendingOrder);
  }
  only_group_.reset();
  runQuery();
}

std::optional<EventColumn> EventsPane::groupColumn() const { return kGroupings[group_by_->currentIndex()].second; }

void EventsPane::rebuild() {
  const Capture& capture = document().capture();
  const auto show_if = [&](EventColumn which, bool shown) { table_->setColumnHidden(static_cast<int>(which), !shown); };
  for (const EventColumn which : {EventColumn::kStall, EventColumn::kContext, EventColumn::kCause}) {
    show_if(which, document().snapshot().schedule->first() != nullptr);
  }
  show_if(EventColumn::kLabel, capture.names.labelCount() > 0);
  show_if(EventColumn::kPipeline, capture.names.pipelineCount() > 0);
  show_if(EventColumn::kFrame, document().report().frames.size() > 1);
  runQuery();
}

void EventsPane::runQuery() {
  const auto filter = EventFilter::parse(filter_->text().toStdString());
  setTone(summary_, filter ? Tone::kNeutral : Tone::kCritical);
  if (!filter) {
    job_.cancel();
    summary_->setText("Filter: " + toQString(filter.error().message));
    return;
  }
  const QHeaderView& header = *table_->horizontalHeader();
  const EventQuery query{*filter, static_cast<EventColumn>(header.sortIndicatorSection()),
                         header.sortIndicatorOrder() == Qt::DescendingOrder, groupColumn(), only_group_};
  summary_->setText("Working…");
  job_.start(
      [snapshot = document().snapshot(), query] {
        const EventRows rows(snapshot.capture, snapshot.schedule);
        return std::pair(rows, std::make_shared<const EventList>(queryEvents(rows, query)));
      },
      [this](const auto& result) { showList(result.first, result.second); });
}

void EventsPane::showList(const EventRows& rows, const std::shared_ptr<const EventList>& list) {
  table_->events().setList(rows, list);
  summary_->setText(describe(*list));
  fillGroups(rows, *list);
  showSelection(true);
}

void EventsPane::fillGroups(const EventRows& rows, const EventList& list) {
  const QSignalBlocker quiet(groups_);
  groups_->setVisible(groupColumn().has_value());
  groups_->clear();
  const auto time = [&](std::optional<double> ns) { return table_->events().durationText(ns); };
  groups_->setCurrentItem(new QTreeWidgetItem(groups_, {"All " + countText(list.groups.size(), "group")}));
  for (const EventGroup& group : std::span(list.groups).first(std::min(list.groups.size(), kMaxGroups))) {
    auto* item = new QTreeWidgetItem(
        groups_, {groupName(rows, *groupColumn(), group.value), countText(group.events), time(group.duration_ns),
                  time(group.stall_ns), group.stall_ns ? countText(group.rolls) : "unknown"});
    item->setData(0, Qt::UserRole, QVariant::fromValue<qlonglong>(group.value));
    for (int number = 1; number < groups_->columnCount(); ++number) {
      item->setTextAlignment(number, Qt::AlignRight | Qt::AlignVCenter);
      groups_->headerItem()->setTextAlignment(number, Qt::AlignRight | Qt::AlignVCenter);
    }
    if (group.value == only_group_) {
      groups_->setCurrentItem(item);
    }
  }
}

QString EventsPane::describe(const EventList& list) const {
  if (list.events.empty()) {
    return "No event passes the filter.";
  }
  QString text =
      QString("%1 of %2").arg(countText(list.total.events), countText(document().capture().eventCount(), "event"));
  if (list.total.duration_ns) {
    text += ", lasting " + table_->events().durationText(list.total.duration_ns);
  }
  if (list.total.stall_ns) {
    text += QString(", with %1 and %2 of stalls")
                .arg(countText(list.total.rolls, "roll"), table_->events().durationText(list.total.stall_ns));
  }
  if (!list.basis) {
    return text + ". Times are unknown.";
  }
  if (list.basis == Basis::kMeasured) {
    return text + (list.total.stall_ns ? ". Durations are measured, stalls modelled." : ". Times are measured.");
  }
  return text + ". Times are " +
         (list.total.stall_ns ? scheduleBasisText(document().snapshot()) : "in part even shares of measured spans") +
         ".";
}

void EventsPane::showSelection(bool reveal) {
  if (reveal) {
    table_->showEventRow(document().selection().event);
  }
}

}  // namespace rollscope::ui
