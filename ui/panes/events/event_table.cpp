#include "ui/panes/events/event_table.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <cmath>

#include "core/model/terms.h"
#include "ui/document/save_file.h"

namespace rollscope::ui {
namespace {

// Qt's header keeps a record per row, so millions of rows are announced a slice at a time.
constexpr int kRowsPerSlice = 250'000;

struct ColumnStyle {
  const char* title;
  int digits;
  const char* help = "";
};

constexpr ColumnStyle kColumnStyles[kEventColumns] = {
    {"#", 10, "The event's number in the capture"},
    {"Name", 22},
    {"Duration", 14, "For a barrier, how long it held the command processor"},
    {"Stall", 14, terms::kStall},
    {"Context", 10, terms::kContext},
    {"Why it rolled", 28, terms::kRoll},
    {"Label", 18},
    {"Pipeline", 24},
    {"Size", 10, "A draw's vertices times its instances, or a dispatch's workgroups"},
    {"Start", 15},
    {"Frame", 9},
    {"Kind", 10}};

QVariant columnAlignment(int column) {
  const bool left =
      EventRows::isText(static_cast<EventColumn>(column)) || static_cast<EventColumn>(column) == EventColumn::kContext;
  return QVariant::fromValue((left ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
}

timeline::Time ticksOf(double ns, const timeline::TimeFormat& format) {
  return std::llround(ns / format.rate.ns_per_tick);
}

}  // namespace

EventTableModel::EventTableModel(const Document& document, QObject* parent)
    : QAbstractTableModel(parent), document_(document) {
  filler_.setInterval(5);
  connect(&filler_, &QTimer::timeout, this, &EventTableModel::announceMoreRows);
}

void EventTableModel::setList(EventRows rows, std::shared_ptr<const EventList> list) {
  beginResetModel();
  rows_ = std::move(rows);
  list_ = std::move(list);
  announced_ = 0;
  endResetModel();
  filler_.start();
  announceMoreRows();
}

void EventTableModel::announceMoreRows() {
  // Beyond this, row positions overflow Qt's 32-bit pixels.
  constexpr std::size_t kMaxRows = 30'000'000;
  const int total = static_cast<int>(std::min(list_->events.size(), kMaxRows));
  if (const int more = std::min(total - announced_, kRowsPerSlice); more > 0) {
    beginInsertRows({}, announced_, announced_ + more - 1);
    announced_ += more;
    endInsertRows();
  }
  if (announced_ == total) {
    filler_.stop();
  }
}

int EventTableModel::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : announced_; }
int EventTableModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : kEventColumns; }

timeline::TimeFormat EventTableModel::timeFormat() const {
  const std::optional<Clock> clock = rows_.clock();
  return {clock ? timeline::TickRate::cycles(static_cast<double>(clock->hz)) : timeline::TickRate::nanoseconds(),
          document_.timeUnit()};
}

QString EventTableModel::durationText(std::optional<double> ns) const {
  const timeline::TimeFormat format = timeFormat();
  return ns ? toQString(format.duration(ticksOf(*ns, format))) : "unknown";
}

QString EventTableModel::textOf(const EventRef& event, EventColumn column) const {
  const auto value = rows_.value(event, column);
  if (!value) {
    return event.block->events.kind[event.row] == EventKind::kBarrier && !EventRows::isTime(column) ? "" : "unknown";
  }
  if (EventRows::isText(column)) {
    return toQString(rows_.text(column, *value)).simplified();
  }
  if (column == EventColumn::kStall && *value == 0) {
    return "none";
  }
  const double ns = static_cast<double>(*value) / kPicosecondsPerNs;
  if (column == EventColumn::kStart) {
    const timeline::TimeFormat format = timeFormat();
    return toQString(format.position(ticksOf(ns, format), 10));
  }
  return EventRows::isTime(column) ? durationText(ns) : countText(*value);
}

QVariant EventTableModel::data(const QModelIndex& index, int role) const {
  const auto column = static_cast<EventColumn>(index.column());
  const auto event = [&] { return rows_.capture().locate(list_->events[index.row()]); };
  if (role == Qt::DisplayRole) {
    return textOf(event(), column);
  }
  if (role == Qt::ToolTipRole && EventRows::isText(column)) {
    return plainTooltip(textOf(event(), column));
  }
  if (role == Qt::DecorationRole && column == EventColumn::kContext) {
    const auto bank = rows_.value(event(), column);
    return bank ? QVariant(theme().context(*bank)) : QVariant();
  }
  if (role == Qt::ForegroundRole && !EventRows::isText(column)) {
    const auto value = rows_.value(event(), column);
    return !value || (column == EventColumn::kStall && *value == 0) ? QVariant(theme().muted) : QVariant();
  }
  return role == Qt::TextAlignmentRole ? columnAlignment(index.column()) : QVariant();
}

QVariant EventTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) {
    return {};
  }
  if (role == Qt::DisplayRole) {
    return kColumnStyles[section].title;
  }
  if (role == Qt::ToolTipRole) {
    return plainTooltip(QString("%1\nIn filters: %2")
                            .arg(kColumnStyles[section].help, toQString(columnName(static_cast<EventColumn>(section))))
                            .trimmed());
  }
  return role == Qt::TextAlignmentRole ? columnAlignment(section) : QVariant();
}

EventTable::EventTable(const Document& document) : document_(document), model_(new EventTableModel(document, this)) {
  setAccessibleName("Events");
  setModel(model_);
  setSelectionBehavior(SelectRows);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setIconSize({9, 9});
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  QHeaderView* const header = horizontalHeader();
  header->setStretchLastSection(true);
  header->setSortIndicatorShown(true);
  // To paint itself, a header asks whether every row of a column is selected. This one never finds any.
  header->setSelectionModel(new QItemSelectionModel(model_, this));
  disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
  for (int column = 0; column < kEventColumns; ++column) {
    setColumnWidth(column, kColumnStyles[column].digits * fontMetrics().horizontalAdvance('0'));
  }
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction("Copy", QKeySequence::Copy, this, &EventTable::copySelection)->setShortcutContext(Qt::WidgetShortcut);
  addAction("Save as CSV…", this, &EventTable::saveAll);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& row) {
    if (row.isValid() && !following_) {
      emit eventChosen(model_->list()->events[row.row()]);
    }
  });
}

void EventTable::showEventRow(std::optional<EventIndex> event) {
  if (!event) {
    find_job_.cancel();
    selectionModel()->clear();
    return;
  }
  find_job_.start(
      [list = model_->list(), event] {
        return std::find(list->events.begin(), list->events.end(), *event) - list->events.begin();
      },
      [this, list = model_->list()](std::ptrdiff_t row) {
        const QScopedValueRollback quiet(following_, true);
        if (list == model_->list()) {
          selectionModel()->setCurrentIndex(model_->index(static_cast<int>(row), 0),
                                            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        }
      });
}

void EventTable::copySelection() {
  std::vector<std::pair<int, int>> ranges;
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    ranges.emplace_back(range.top(), range.bottom() + 1);
  }
  std::sort(ranges.begin(), ranges.end());
  copy_job_.start(
      [rows = model_->rows(), list = model_->list(), ranges] {
        std::vector<EventIndex> chosen;
        for (const auto& [first, end] : ranges) {
          chosen.insert(chosen.end(), list->events.begin() + first, list->events.begin() + end);
        }
        return toQString(eventsAsCsv(rows, chosen));
      },
      [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

void EventTable::saveAll() {
  const QString path = askWhereToSave(this, "Save the events", "events.csv");
  if (path.isEmpty()) {
    return;
  }
  save_job_.start(
      [rows = model_->rows(), list = model_->list(), path, inputs = openPaths(document_)] {
        return saveFile(path, QByteArray::fromStdString(eventsAsCsv(rows, list->events)), inputs);
      },
      [this](const Status& saved) { warnUnlessSaved(this, saved); });
}

}  // namespace rollscope::ui
