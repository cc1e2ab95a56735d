#include "ui/tables/table_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"
#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

// Qt's header keeps a record for each line, so millions are announced a slice at a time.
constexpr int kLinesPerSlice = 250'000;
// Beyond this, their positions overflow Qt's 32-bit pixels.
constexpr std::size_t kMaxLines = 30'000'000;

bool isTime(Unit unit) { return unit == Unit::kDuration || unit == Unit::kInstant; }

// Our own sentences mark commands for a terminal. Other columns hold a capture's names, which stay as they are.
QString wordsOf(const Column& column, std::string_view text) {
  const bool is_prose = column.key == "reason" || column.key == "message" || column.key == "remedy";
  if (column.key == "load" || column.key == "store") {
    return toQString(text).replace("dont_care", "don't care");
  }
  if (column.key == "driver_work") {  // "depth_rectangle:8 resolve:2"
    return toQString(text).replace(' ', ", ").replace(':', " ×").replace('_', ' ');
  }
  return is_prose ? reportText(text) : toQString(text);
}

QVariant alignmentOf(const Column& column) {
  const bool left = column.unit == Unit::kText || column.unit == Unit::kContext ||
                    (column.unit == Unit::kFlag && column.total != Column::Total::kSum);
  return QVariant::fromValue((left ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
}

}  // namespace

TableModel::TableModel(QObject* parent) : QAbstractTableModel(parent) {
  filler_.setInterval(5);
  connect(&filler_, &QTimer::timeout, this, [this] { announceLines(kLinesPerSlice); });
}

void TableModel::setView(std::shared_ptr<const TableView> view, timeline::TimeUnit unit, bool open,
                         const QStringList& hidden) {
  beginResetModel();
  view_ = std::move(view);
  unit_ = unit;
  const Table& table = view_->table;
  sections_ = table.shownColumns();
  leaf_names_ = table.parent && table.columnOf("group") == sections_.front() ? table.columnOf("name") : std::nullopt;
  std::erase_if(sections_, [&](std::size_t column) {
    return column == leaf_names_ || hidden.contains(toQString(table.columns[column].key));
  });
  open_.clear();
  for (auto branch = view_->branches.begin(); open && branch != view_->branches.end(); ++branch) {
    open_.insert(branch->first);
  }
  if (table.parent) {
    openOuterGroups(std::nullopt);
  }
  addTreeLines(std::nullopt);
  announced_ = 0;
  endResetModel();
  announceLines(kLinesPerSlice);
}

// The top level, and below it each group that has no sibling.
void TableModel::openOuterGroups(std::optional<std::size_t> parent) {
  const std::span<const std::size_t> siblings = view_->childrenOf(parent);
  for (const std::size_t row : !parent || siblings.size() == 1 ? siblings : siblings.first(0)) {
    if (const auto children = view_->childrenOf(row); !children.empty() && view_->branches.contains(children[0])) {
      open_.insert(row);
      openOuterGroups(row);
    }
  }
}

void TableModel::addTreeLines(std::optional<std::size_t> parent) {
  if (!parent) {
    tree_lines_.clear();
  }
  for (const std::size_t row : view_->table.parent ? view_->childrenOf(parent) : std::span<const std::size_t>()) {
    tree_lines_.push_back(row);
    if (open_.contains(row)) {
      addTreeLines(row);
    }
  }
}

void TableModel::announceLines(int more) {
  const int total = static_cast<int>(std::min(lines().size(), kMaxLines));
  if (const int end = std::min(total, announced_ + more); end > announced_) {
    beginInsertRows({}, announced_, end - 1);
    announced_ = end;
    endInsertRows();
  }
  announced_ < total ? filler_.start() : filler_.stop();
}

void TableModel::setOpen(int line, bool open) {
  const std::size_t row = lines()[line];
  if (!view_->branches.contains(row) || !(open ? open_.insert(row).second : open_.erase(row) != 0)) {
    return;
  }
  if (line + 1 < announced_) {
    beginRemoveRows({}, line + 1, announced_ - 1);
    announced_ = line + 1;
    endRemoveRows();
  }
  addTreeLines(std::nullopt);
  announceLines(kLinesPerSlice);
  emit dataChanged(index(line, 0), index(line, 0));
}

int TableModel::reveal(std::size_t place) {
  const auto announced = [this](std::size_t line) {
    const int reached = static_cast<int>(std::min(line, kMaxLines));
    announceLines(reached + 1 - announced_);
    return reached;
  };
  if (!view_->table.parent) {
    return announced(place);
  }
  std::vector<std::size_t> path;
  for (std::optional<std::size_t> row = view_->rows[place]; row; row = view_->table.parent(*row)) {
    path.insert(path.begin(), *row);
  }
  int line = 0;
  for (const std::size_t row : path) {
    line = announced(std::find(tree_lines_.begin(), tree_lines_.end(), row) - tree_lines_.begin());
    if (row != path.back() && line < announced_) {
      setOpen(line, true);
    }
  }
  return line;
}

int TableModel::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : announced_; }

int TableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(sections_.size());
}

Cell TableModel::cell(const QModelIndex& index) const {
  const std::size_t row = lines()[index.row()];
  const bool stands_in = leaf_names_ && index.column() == 0 && !view_->branches.contains(row);
  return view_->table.cell(row, stands_in ? *leaf_names_ : sections_[index.column()]);
}

QString TableModel::text(const Column& column, const Cell& value) const {
  const Unit unit = value.unit.value_or(column.unit);
  const std::optional<double> ns = value.number();
  if (!ns || !isTime(unit)) {
    return wordsOf(column, cellText(column, value)).simplified();
  }
  // Whole nanoseconds are not rounded again to cycles, or their last digit could differ from the report's.
  const bool as_given = unit == Unit::kDuration && unit_ != timeline::TimeUnit::kCycles && *ns == std::round(*ns);
  const timeline::TimeFormat format = timeFormat(as_given ? Clock{} : view_->table.clock.value_or(Clock{}), unit_);
  const timeline::Time ticks = nearestWhole(*ns / format.rate.ns_per_tick);
  return (column.is_change && ticks > 0 ? "+" : "") +
         toQString(unit == Unit::kInstant ? format.position(ticks, 10) : format.duration(ticks));
}

QVariant TableModel::treeData(std::size_t row, int role) const {
  if (role == kOpenRole) {
    return view_->branches.contains(row) ? QVariant(open_.contains(row)) : QVariant();
  }
  int depth = 0;
  for (auto above = view_->table.parent(row); above; above = view_->table.parent(*above)) {
    ++depth;
  }
  return depth;
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  const Column& column = columnIn(index.column());
  const std::size_t row = lines()[index.row()];
  switch (role) {
    case Qt::DisplayRole:
      return text(column, cell(index));
    case Qt::ToolTipRole:
      return plainTooltip(wordsOf(column, cell(index).text()));
    case Qt::TextAlignmentRole:
      return alignmentOf(column);
    case Qt::DecorationRole: {
      const auto bank = column.unit == Unit::kContext ? cell(index).number() : std::nullopt;
      return bank ? QVariant(theme().context(static_cast<std::size_t>(*bank))) : QVariant();
    }
    case Qt::ForegroundRole: {
      if (index.column() == 0 && names_are_links && partOfRow(view_->table, row)) {
        return theme().accent;
      }
      const Cell value = cell(index);
      const bool is_nothing = column.total == Column::Total::kSum && value.number() == 0.0;
      return !value.hasValue() || is_nothing ? QVariant(theme().muted) : QVariant();
    }
    case kDepthRole:
    case kOpenRole:
      return view_->table.parent && index.column() == 0 ? treeData(row, role) : QVariant();
    case kShareRole:
      return column.key == "lost_ns" ? view_->shareOf(row, sections_[index.column()]) : 0.0;
    default:
      return {};
  }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
    return {};
  }
  const Column& column = columnIn(section);
  const QString titled =
      toQString(column.title) + (column.basis ? " (" + toQString(basisName(*column.basis)) + ")" : "");
  switch (role) {
    case Qt::DisplayRole:
      return isTime(column.unit) || column.basis == Basis::kModelled ? titled : toQString(column.title);
    case Qt::ToolTipRole: {
      RichText help;
      help.title(titled);
      if (!column.help.empty()) {
        help.paragraph(toQString(column.help));
      }
      return (column.key.empty() ? help : help.note("In filters: " + toQString(filterName(column)))).html();
    }
    case Qt::TextAlignmentRole:
      return alignmentOf(column);
    case Qt::InitialSortOrderRole:
      return column.unit == Unit::kCount || column.unit == Unit::kDuration ? Qt::DescendingOrder : Qt::AscendingOrder;
    default:
      return {};
  }
}

}  // namespace rollscope::ui
