// Where a table's rows lead, and the menus of its rows and its header.

#include <QHeaderView>
#include <QMenu>
#include <QSettings>
#include <algorithm>

#include "ui/document/scope_actions.h"
#include "ui/tables/table_widget.h"

namespace rollscope::ui {
namespace {

std::optional<QString> causeWithRolls(const Document& document, const Table& table, std::size_t row) {
  const std::optional<StateId> state = causeOfRow(table, row);
  const std::vector<Cause>& causes = document.report().causes;
  return std::any_of(causes.begin(), causes.end(), [&](const Cause& cause) { return cause.state == state; })
             ? std::optional(toQString(apiStates()[state.value_or(0)].name))
             : std::nullopt;
}

QMenu& newPopup(QWidget* parent) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  return *menu;
}

bool isOneEvent(const TableView& view, std::size_t row) {
  return (view.table.by_event || view.table.columnOf("event")) && !view.branches.contains(row);
}

}  // namespace

Document& TableWidget::documentOf(std::size_t row) const {
  return document_of_row ? document_of_row(grid_->table().view()->table, row) : document_;
}

void TableWidget::follow(int line) {
  const TableView& view = *grid_->table().view();
  const std::size_t row = grid_->table().lines()[line];
  Document& target = documentOf(row);
  const bool is_event = isOneEvent(view, row);
  if (const std::optional<Scope> part = is_event ? std::nullopt : partOfRow(view.table, row)) {
    showEventsOf(target, *part);
  } else if (const std::optional<QString> cause = causeWithRolls(target, view.table, row)) {
    showRollsOf(target, *cause);
  } else if (const std::optional<EventIndex> event = view.table.event ? view.table.event(row) : std::nullopt) {
    target.select({.event = event}, this);
    target.showPane();
  }
}

void TableWidget::showRowMenu(QPoint point) {
  QMenu& menu = newPopup(this);
  const QModelIndex index = grid_->currentIndex();
  if (const std::optional<std::size_t> row = currentRow()) {
    const TableView& view = *grid_->table().view();
    Document& target = documentOf(*row);
    const bool is_event = isOneEvent(view, *row);
    const std::optional<EventIndex> event = view.table.event ? view.table.event(*row) : std::nullopt;
    if (const std::optional<Scope> part = is_event ? std::nullopt : partOfRow(view.table, *row)) {
      menu.addAction("Show its events", &target, [&target, part] { showEventsOf(target, *part); });
      addScopeActions(menu, target, part->label ? partsOfLabel(*part->label) : std::vector{*part});
    } else if (const std::optional<QString> cause = causeWithRolls(target, view.table, *row)) {
      menu.addAction("Show the draws that it rolled", &target, [&target, cause] { showRollsOf(target, *cause); });
    } else if (event && view.branches.contains(*row)) {
      menu.addAction("Show its first event", &target, [&target, event] {
        target.select({.event = event});
        target.showPane();
      });
    } else if (event) {
      addEventActions(menu, target, *event);
    }
    menu.addSeparator();
  }
  menu.addActions(grid_->actions());
  addColumnChoices(*menu.addMenu("Columns"));
  const bool on_its_row = grid_->indexAt(point).row() == index.row() || !index.isValid();
  menu.popup(grid_->viewport()->mapToGlobal(on_its_row ? point : grid_->visualRect(index).bottomLeft()));
}

void TableWidget::showHeaderMenu(QPoint point) {
  QMenu& menu = newPopup(this);
  addColumnChoices(menu);
  menu.popup(grid_->horizontalHeader()->mapToGlobal(point));
}

QString TableWidget::hiddenColumnsKey() const {
  return QString("hiddenColumns/%1/%2").arg(grid_->accessibleName().toLower().replace(' ', '-'), toQString(table_.id));
}

QStringList TableWidget::hiddenColumns() const { return QSettings().value(hiddenColumnsKey()).toStringList(); }

void TableWidget::addColumnChoices(QMenu& menu) {
  const Table& table = grid_->table().view()->table;
  const std::vector<std::size_t> offered = table.shownColumns();
  // The first names the rows, and holds a tree's arrows.
  for (std::size_t place = 1; place < offered.size(); ++place) {
    const Column& column = table.columns[offered[place]];
    if (column.key.empty() || column.key == arrangement_.group_by || offered[place] == grid_->table().leafNames()) {
      continue;
    }
    const QString key = toQString(column.key);
    QAction* choice = menu.addAction(toQString(column.title), this, [this, key](bool shown) {
      QStringList hidden = hiddenColumns();
      hidden.removeAll(key);
      if (!shown) {
        hidden << key;
      }
      hidden.isEmpty() ? QSettings().remove(hiddenColumnsKey()) : QSettings().setValue(hiddenColumnsKey(), hidden);
      present(grid_->table().view());
    });
    choice->setCheckable(true);
    choice->setChecked(!hiddenColumns().contains(key));
  }
  menu.setEnabled(!menu.isEmpty());
}

}  // namespace rollscope::ui
