#include "ui/panes/rolls/cause_tree.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "core/analysis/rolls/draw_state.h"
#include "core/model/terms.h"
#include "ui/document/event_text.h"

namespace rollscope::ui {
namespace {

constexpr int kNumberRole = Qt::UserRole;
constexpr int kShareRole = Qt::UserRole + 1;
constexpr int kMinorRole = Qt::UserRole + 2;
constexpr double kMinorShare = 0.005;
constexpr int kLostColumn = 1;
constexpr std::size_t kMaxGroupRows = 2000;

class CauseItem : public QTreeWidgetItem {
 public:
  CauseItem(const QString& name, RollFilter rolls) : filter(rolls), keywords(name) {
    setText(0, name.simplified());
    setToolTip(0, plainTooltip(name));
  }

  void setNumber(int column, double number, const QString& text) {
    setData(column, kNumberRole, number);
    setText(column, text);
    setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }

  void setCounts(std::initializer_list<std::uint64_t> counts) {
    int column = kLostColumn;
    for (const std::uint64_t count : counts) {
      setNumber(++column, static_cast<double>(count), countText(count));
    }
  }

  // Where nothing is lost, the blame for rolls still gives an order.
  void setLoss(const Document& document, double lost_cycles, double blamed_rolls) {
    const auto& starvation = document.report().starvation;
    const auto all_lost = static_cast<double>(starvation ? starvation->light.lost_cycles : 0);
    setNumber(kLostColumn, lost_cycles + blamed_rolls * 1e-9, lostText(document, lost_cycles));
    const double share = all_lost > 0 ? lost_cycles / all_lost : 0;
    const auto all_rolls = static_cast<double>(document.report().counts.rolls.value_or(0));
    setData(kLostColumn, kShareRole, share);
    setData(0, kMinorRole, share < kMinorShare && blamed_rolls < kMinorShare * all_rolls);
  }

  bool operator<(const QTreeWidgetItem& other) const override {
    const int column = treeWidget()->sortColumn();
    if (!data(column, kNumberRole).isValid()) {
      return text(column).compare(other.text(column), Qt::CaseInsensitive) < 0;
    }
    return data(column, kNumberRole).toDouble() < other.data(column, kNumberRole).toDouble();
  }

  RollFilter filter;
  QString keywords;
};

// Puts a bar for the share of all time lost before that figure, and dims the rows that hardly matter.
class ShareDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const double room = option.rect.width() - option.fontMetrics.horizontalAdvance(index.data().toString() + "000") - 8;
    const double full = option.rect.width() * 0.5;
    const double share = std::min(index.data(kShareRole).toDouble(), 1.0);
    const QRectF bar(option.rect.left() + 8, option.rect.center().y() - 3, std::min(full * share, room), 8);
    if (share > 0 && room > 0) {
      painter->fillRect(bar.adjusted(0, 0, bar.width() < 1 ? 1 : 0, 0), theme().tone(Tone::kCritical));
    }
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    if (index.siblingAtColumn(0).data(kMinorRole).toBool()) {
      option->palette.setColor(QPalette::Text, mix(theme().muted, theme().surface, 0.12));
    }
  }
};

CauseItem* makeStateItem(const Document& document, const Cause& cause) {
  const ApiState& state = apiStates()[cause.state];
  auto* item = new CauseItem(toQString(state.name), {.states = StateMask{1} << cause.state});
  item->setLoss(document, cause.lost_cycles, cause.blamed_rolls);
  item->setCounts({cause.rolls, cause.redundant, cause.wholly_redundant, cause.sole_cause});
  QStringList registers;
  for (const std::string& name : cause.registers) {
    registers << toQString(name);
  }
  const QString call = state.call.empty() ? "the driver" : toQString(state.call);
  item->setText(6, call);
  item->setToolTip(0, RichText()
                          .title(toQString(state.words))
                          .row("Set by", call)
                          .row("Registers", registers.mid(0, 16).join('\n'))
                          .html());
  item->keywords +=
      ' ' + toQString(state.words) + ' ' + toQString(state.group) + ' ' + call + ' ' + registers.join(' ');
  return item;
}

}  // namespace

CauseTree::CauseTree() {
  setAccessibleName("Causes of rolls");
  setUniformRowHeights(true);

  setIndentation(16);
  setItemDelegate(new ShareDelegate(this));
  header()->setSectionsMovable(false);
}

void CauseTree::setColumns(const QList<std::pair<QString, QString>>& titles_and_help) {
  setColumnCount(static_cast<int>(titles_and_help.size()));
  for (int column = 0; column < columnCount(); ++column) {
    const bool is_text = column == 0 || column == columnCount() - 1;
    headerItem()->setText(column, titles_and_help[column].first);
    headerItem()->setToolTip(column, plainTooltip(titles_and_help[column].second));
    headerItem()->setTextAlignment(column, (is_text ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
  }
}

void CauseTree::fill(const Document& document, CauseGrouping grouping) {
  const QString previous = currentItem() != nullptr ? currentItem()->text(0) : QString();
  setSortingEnabled(false);
  clear();
  setRootIsDecorated(grouping == CauseGrouping::kState);
  if (grouping == CauseGrouping::kState) {
    fillStates(document);
  } else {
    fillGroups(document, grouping);
  }
  // Both are filled in order of cost.
  QTreeWidgetItem* worst = topLevelItem(0);
  worst = worst != nullptr && worst->childCount() > 0 ? worst->child(0) : worst;
  setSortingEnabled(true);
  sortByColumn(kLostColumn, Qt::DescendingOrder);
  expandAll();
  fitColumns();
  setCurrentItem(findItems(previous, Qt::MatchExactly | Qt::MatchRecursive).value(0, worst));
}

void CauseTree::fillStates(const Document& document) {
  setColumns({{"API state", "Under its name in Vulkan"},
              {"Lost (modelled)", QString(terms::kTimeLost) + " Of the light run, shared among each roll's causes."},
              {"Involved", terms::kInvolved},
              {"Redundant", terms::kRedundant},
              {"Wholly redundant", terms::kWhollyRedundant},
              {"Sole cause", terms::kSoleCause},
              {"Set by", "The call that usually sets it"}});
  struct Group {
    CauseItem* item = nullptr;
    double lost_cycles = 0;
    double blamed_rolls = 0;
  };
  std::map<std::string_view, Group> groups;
  for (const Cause& cause : document.report().causes) {
    const std::string_view name = apiStates()[cause.state].group;
    Group& group = groups[name];
    if (group.item == nullptr) {
      group.item = new CauseItem(toQString(name), {});
      QFont bold = font();
      bold.setBold(true);
      group.item->setFont(0, bold);
      addTopLevelItem(group.item);
    }
    group.item->addChild(makeStateItem(document, cause));
    group.item->filter.states |= StateMask{1} << cause.state;
    group.item->setLoss(document, group.lost_cycles += cause.lost_cycles, group.blamed_rolls += cause.blamed_rolls);
    // Counts cannot be added up, since one roll may write several states. A group sorts by its largest.
    for (int column = kLostColumn + 1; column < columnCount() - 1; ++column) {
      const QVariant own = group.item->child(group.item->childCount() - 1)->data(column, kNumberRole);
      group.item->setData(column, kNumberRole,
                          std::max(own.toDouble(), group.item->data(column, kNumberRole).toDouble()));
    }
  }
}

void CauseTree::fillGroups(const Document& document, CauseGrouping grouping) {
  const bool by_label = grouping == CauseGrouping::kLabel;
  setColumns({{by_label ? "Label" : "Pipeline", {}},
              {"Lost (modelled)", QString(terms::kTimeLost) + " Of the light run."},
              {"Draws", {}},
              {"Rolls", terms::kRoll},
              {"Redundant", terms::kRedundantRoll},
              {"Mostly", "The states most to blame"}});
  for (const GroupCause& group : by_label ? document.report().labels : document.report().pipelines) {
    if (static_cast<std::size_t>(topLevelItemCount()) == kMaxGroupRows) {
      headerItem()->setText(0, headerItem()->text(0) + " (the costliest " + countText(kMaxGroupRows) + ")");
      break;
    }
    auto* item = new CauseItem(group.name.empty() ? "(none)" : toQString(group.name),
                               by_label ? RollFilter{.label = group.id} : RollFilter{.pipeline = group.id});
    item->setLoss(document, group.lost_cycles, static_cast<double>(group.rolls));
    item->setCounts({group.draws, group.rolls, group.redundant});
    item->setText(5, toQString(describeStates(group.states)));
    item->keywords += ' ' + item->text(5);
    addTopLevelItem(item);
  }
}

void CauseTree::narrow(const QString& text) {
  const auto matches = [&](QTreeWidgetItem* item) {
    return static_cast<CauseItem*>(item)->keywords.contains(text.trimmed(), Qt::CaseInsensitive);
  };
  QTreeWidgetItem* first_match = nullptr;
  for (int top = 0; top < topLevelItemCount(); ++top) {
    QTreeWidgetItem* group = topLevelItem(top);
    QTreeWidgetItem* match = group->childCount() == 0 && matches(group) ? group : nullptr;
    for (int child = group->childCount() - 1; child >= 0; --child) {
      group->child(child)->setHidden(!matches(group->child(child)));
      match = group->child(child)->isHidden() ? match : group->child(child);
    }
    group->setHidden(match == nullptr);
    first_match = first_match != nullptr ? first_match : match;
  }
  if (currentItem() == nullptr || !matches(currentItem())) {
    setCurrentItem(first_match);
  }
}

std::optional<RollFilter> CauseTree::currentFilter() const {
  const auto* item = static_cast<const CauseItem*>(currentItem());
  return item != nullptr ? std::optional(item->filter) : std::nullopt;
}

void CauseTree::resizeEvent(QResizeEvent* event) {
  QTreeWidget::resizeEvent(event);
  fitColumns();
}

// Figures take what they need; the name and the last column share the rest.
void CauseTree::fitColumns() {
  int rest = viewport()->width();
  for (int column = 1; column < columnCount() - 1; ++column) {
    const int needed = fontMetrics().horizontalAdvance(headerItem()->text(column)) + (column == kLostColumn ? 66 : 30);
    setColumnWidth(column, std::max(needed, sizeHintForColumn(column)));
    rest -= columnWidth(column);
  }
  setColumnWidth(0, std::clamp(rest * 55 / 100, 170, 460));
  setColumnWidth(columnCount() - 1, 40);
}

}  // namespace rollscope::ui
