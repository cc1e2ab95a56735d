#include "ui/panes/rolls/roll_table_model.h"

#include "core/model/terms.h"
#include "ui/document/event_text.h"

namespace rollscope::ui {
namespace {

QVariant alignmentOf(int column) {
  const bool is_number = column == RollTableModel::kStall || column == RollTableModel::kFrame;
  return QVariant::fromValue((is_number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

}  // namespace

void RollTableModel::setRolls(std::vector<ListedRoll> rolls) {
  beginResetModel();
  snapshot_ = document_.snapshot();
  rolls_ = std::move(rolls);
  endResetModel();
}

int RollTableModel::rowOf(EventIndex event) const {
  const auto found =
      std::find_if(rolls_.begin(), rolls_.end(), [event](const ListedRoll& roll) { return roll.event == event; });
  return found == rolls_.end() ? -1 : static_cast<int>(found - rolls_.begin());
}

int RollTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rolls_.size());
}

int RollTableModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : kColumnCount; }

std::uint8_t RollTableModel::bankOf(const EventRef& event) const {
  const Schedule* schedule = snapshot_.schedule->of(event);
  return schedule != nullptr ? schedule->bank[event.row] : 0;
}

QString RollTableModel::textOf(const ListedRoll& roll, int column) const {
  const Capture& capture = *snapshot_.capture;
  const EventRef event = capture.locate(roll.event);
  switch (column) {
    case kEvent:
      return eventTitle(capture, roll.event);
    case kStall:
      return !snapshot_.report->starvation ? "unknown"
             : roll.stall_cycles > 0       ? document_.cyclesText(roll.stall_cycles)
                                           : "none";
    case kContext:
      return QString::number(bankOf(event));
    case kFrame:
      return QString::number(event.block->frame);
    case kLabel:
      return toQString(capture.names.labelPath(valueAt(event.block->events.label, event.row))).simplified();
    default:
      return rollText(event);
  }
}

QVariant RollTableModel::data(const QModelIndex& index, int role) const {
  const ListedRoll& roll = rolls_[index.row()];
  if (role == Qt::DisplayRole) {
    return textOf(roll, index.column());
  }
  if (role == Qt::ToolTipRole && index.column() >= kLabel) {
    return plainTooltip(textOf(roll, index.column()));
  }
  if (role == Qt::DecorationRole && index.column() == kContext) {
    return theme().context(bankOf(snapshot_.capture->locate(roll.event)));
  }
  return role == Qt::TextAlignmentRole ? alignmentOf(index.column()) : QVariant();
}

QVariant RollTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  static constexpr const char* kTitles[] = {"Draw", "Stall (modelled)", "Context", "Frame", "Label", "Why it rolled"};
  static constexpr const char* kHelp[] = {"", terms::kStall, terms::kContext, "", "", terms::kRoll};
  if (orientation != Qt::Horizontal) {
    return {};
  }
  if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
    return role == Qt::DisplayRole ? QString(kTitles[section]) : plainTooltip(kHelp[section]);
  }
  return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

// Labels and causes are only brought together, not put in alphabetical order.
std::uint64_t RollTableModel::sortKey(const ListedRoll& roll, int column) const {
  if (column == kEvent || column == kFrame || column == kStall) {
    return column == kStall ? roll.stall_cycles : roll.event;
  }
  const EventRef event = snapshot_.capture->locate(roll.event);
  if (column == kCause) {
    return event.block->rolls ? event.block->rolls->setOf(event.row).blamedStates() : 0;
  }
  return column == kContext ? bankOf(event) : valueAt(event.block->events.label, event.row);
}

void RollTableModel::sort(int column, Qt::SortOrder order) {
  std::vector<std::pair<std::uint64_t, ListedRoll>> keyed;
  keyed.reserve(rolls_.size());
  for (const ListedRoll& roll : rolls_) {
    const std::uint64_t key = sortKey(roll, column);
    keyed.emplace_back(order == Qt::AscendingOrder ? key : ~key, roll);
  }
  std::sort(keyed.begin(), keyed.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second.event < b.second.event;
  });
  beginResetModel();
  std::transform(keyed.begin(), keyed.end(), rolls_.begin(), [](const auto& entry) { return entry.second; });
  endResetModel();
}

}  // namespace rollscope::ui
