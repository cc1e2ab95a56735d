#include "ui/tables/table_widget.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <algorithm>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "ui/document/event_text.h"
#include "ui/document/omitted_frames.h"
#include "ui/document/save_file.h"
#include "ui/document/scope_actions.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMostLinesInACard = 12;

// A column that is only for people has no key.
const std::string& nameOf(const Column& column) { return column.key.empty() ? column.title : column.key; }

Result<TableView> arranged(const Table& table, const std::string& filter, const TableWidget::Arrangement& wanted) {
  const auto group_by = wanted.group_by.empty() ? std::nullopt : table.columnOf(wanted.group_by);
  // Grouping adds columns, which can be sorted by too.
  const std::vector<Column> columns = queryTable({.columns = table.columns}, {.group_by = group_by}).table.columns;
  const auto sort_by = std::find_if(columns.begin(), columns.end(), [&](const Column& column) {
    return !wanted.sort_by.empty() && nameOf(column) == wanted.sort_by;
  });
  return TableFilter::parse(filter, table.columns).map([&](const TableFilter& terms) {
    return queryTable(
        table, {terms, sort_by != columns.end() ? std::optional<std::size_t>(sort_by - columns.begin()) : std::nullopt,
                wanted.descending, group_by});
  });
}

}  // namespace

TableWidget::TableWidget(Document& document, const QString& name)
    : document_(document),
      bar_(new PaneBar),
      filter_(new QLineEdit),
      grid_(new TableGrid),
      totals_(new ElidedLabel({}, TextStyle::kMuted)),
      omitted_(new OmittedFrames(document)) {
  grid_->setAccessibleName(name);
  filter_->setAccessibleName("Filter: " + name);
  filter_->setPlaceholderText("Filter");
  filter_->setToolTip(plainTooltip(
      "Terms that must all hold: a column with = != < <= > >= or ~ (contains), or any text. A column's tooltip gives "
      "its name.\nstall > 1us   context = 3   label ~ shadow   redundant"));
  filter_->setClearButtonEnabled(true);
  filter_->setMinimumWidth(90);
  bar_->row()->addWidget(filter_, 1);
  totals_->setContentsMargins(12, 5, 12, 5);
  totals_->setProperty("role", "totals");
  QVBoxLayout* column = makeFlushColumn(this);
  column->addWidget(bar_);
  column->addWidget(omitted_);
  column->addWidget(grid_, 1);
  column->addWidget(totals_);
  setFocusProxy(grid_);

  grid_->setContextMenuPolicy(Qt::CustomContextMenu);
  grid_->horizontalHeader()->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(grid_, &QWidget::customContextMenuRequested, this, &TableWidget::showRowMenu);
  connect(grid_->horizontalHeader(), &QWidget::customContextMenuRequested, this, &TableWidget::showHeaderMenu);
  grid_->addAction("Copy", QKeySequence::Copy, this, &TableWidget::copy)->setShortcutContext(Qt::WidgetShortcut);
  grid_->addAction("Save as CSV…", this, [this] { save("csv", writeCsv); });
  grid_->addAction("Save as JSON lines…", this, [this] { save("jsonl", writeJsonLines); });

  connect(filter_, &QLineEdit::textChanged, this, &TableWidget::runQuery);
  connect(grid_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
          [this](int section, Qt::SortOrder order) {
            if (!following_) {
              arrange({section < 0 ? "" : nameOf(grid_->table().columnIn(section)), order == Qt::DescendingOrder,
                       arrangement_.group_by});
            }
          });
  connect(grid_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TableWidget::selectCurrentRow);
  connect(grid_, &QTableView::activated, this, [this](const QModelIndex& index) {
    const QVariant open = index.siblingAtColumn(0).data(TableModel::kOpenRole);
    if (open.isValid() && !partOfRow(grid_->table().view()->table, grid_->table().lines()[index.row()])) {
      grid_->table().setOpen(index.row(), !open.toBool());
    } else {
      follow(index.row());
    }
  });
  connect(&document, &Document::selectionChanged, this, [this](const QObject* origin) {
    if (origin != this) {
      followSelection();
    }
  });
}

void TableWidget::addControl(QWidget* control, int stretch) {
  bar_->row()->insertWidget(bar_->row()->count() - 1, control, stretch);
}

void TableWidget::makeCompact(std::size_t rows) {
  bar_->hide();
  totals_->hide();
  grid_->table().names_are_links = true;
  connect(grid_, &QTableView::clicked, this, [this](const QModelIndex& index) {
    if (index.column() == 0) {
      follow(index.row());
    }
  });
  const int lines = static_cast<int>(std::min(rows, kMostLinesInACard));
  // With room for the header and a scroll bar.
  setFixedHeight((lines + 2) * grid_->verticalHeader()->defaultSectionSize());
}

void TableWidget::setTable(std::function<Result<Table>()> make) {
  make_ = std::move(make);
  runQuery();
}

void TableWidget::setTable(std::string_view id) {
  setTable(
      [source = document_.snapshot().tableSource(), wanted = std::string(id)] { return makeTable(wanted, source); });
}

void TableWidget::arrange(Arrangement wanted) {
  arrangement_ = std::move(wanted);
  runQuery();
}

void TableWidget::setFilter(const QString& text) { filter_->setText(text); }

void TableWidget::runQuery() {
  query_job_.start(
      [make = make_, made = table_, filter = filter_->text().toStdString(), wanted = arrangement_] {
        Result<Table> table = make ? make() : made;
        auto view = table.and_then([&](const Table& whole) { return arranged(whole, filter, wanted); });
        return std::pair(std::move(table), std::move(view));
      },
      [this](std::pair<Result<Table>, Result<TableView>>&& result) {
        auto& [table, view] = result;
        const bool is_new = std::exchange(make_, nullptr) != nullptr;
        table_ = table.value_or(Table{});
        omitted_->refresh(isFromBlocks(table_.id));
        // While a filter is half typed, the lines stay as they were.
        if (view || is_new) {
          present(std::make_shared<const TableView>(view ? std::move(*view) : TableView{}));
        }
        // That a capture cannot fill a table is no mistake of the user's.
        totals_->setText(view ? totalsText()
                              : (table ? "Filter: " : "This capture gives no such table: ") +
                                    reportText(view.error().message));
        setTone(totals_, view || !table ? Tone::kNeutral : Tone::kCritical);
      });
}

void TableWidget::present(std::shared_ptr<const TableView> view) {
  {
    const QScopedValueRollback quiet(following_, true);
    TableModel& model = grid_->table();
    // Groups begin folded, as a summary; a table that is a tree by itself begins open.
    QStringList hidden = hiddenColumns();
    if (!arrangement_.group_by.empty() && arrangement_.group_by != "name") {
      hidden << toQString(arrangement_.group_by);
    }
    model.setView(std::move(view), document_.timeUnit(), static_cast<bool>(table_.parent), hidden);
    int sorted = model.columnCount() - 1;
    while (sorted >= 0 && nameOf(model.columnIn(sorted)) != arrangement_.sort_by) {
      --sorted;
    }
    grid_->horizontalHeader()->setSortIndicator(sorted,
                                                arrangement_.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
  }
  grid_->measureColumns();
  emit filled();
  followSelection();
}

QString TableWidget::totalsText() const {
  const TableModel& model = grid_->table();
  const TableView& view = *model.view();
  if (view.matches == 0) {
    return table_.rows == 0 ? "There is nothing to list." : "Nothing matches the filter.";
  }
  QStringList parts{(view.matches < table_.rows ? countText(view.matches) + " of " : "") +
                    countText(table_.rows, "row")};
  // Where the basis differs from row to row, a column gives it.
  const std::optional<std::size_t> bases = table_.columnOf("basis");
  QString row_bases = bases ? toQString(view.totals.cell(0, *bases).text()) : QString();
  row_bases.replace("modelled", scheduleBasisText(document_.snapshot()));
  for (const std::size_t index : model.sections()) {
    const Column& column = view.table.columns[index];
    const QString basis = column.basis ? toQString(basisName(*column.basis)) : row_bases;
    const QString total = model.text(column, view.totals.cell(0, index));
    if (column.total == Column::Total::kSum && !total.isEmpty()) {
      parts << toQString(column.title) + ' ' + total + (basis.isEmpty() ? "" : " (" + basis + ")");
    }
  }
  return parts.join("   ·   ");
}

std::optional<std::size_t> TableWidget::currentRow() const {
  const QModelIndex current = grid_->currentIndex();
  return current.isValid() && !make_ ? std::optional(grid_->table().lines()[current.row()]) : std::nullopt;
}

void TableWidget::showRow(std::size_t row) {
  const std::span<const std::size_t> lines = grid_->table().lines();
  // A table that was just filled has no scroll range yet.
  grid_->doItemsLayout();
  showLine(static_cast<int>(std::find(lines.begin(), lines.end(), row) - lines.begin()));
}

void TableWidget::selectCurrentRow() {
  const std::optional<std::size_t> row = currentRow();
  // A branch is many events, and folding one must not move the selection. Nor must a row of another capture.
  if (row && !following_ && !document_of_row && table_.event && !grid_->table().view()->branches.contains(*row)) {
    if (const std::optional<EventIndex> event = table_.event(*row)) {
      document_.select({.event = event}, this);
    }
  }
  emit currentRowChanged();
}

void TableWidget::showEvent(QShowEvent* /*event*/) { followSelection(); }

void TableWidget::showLine(int line) {
  const QScopedValueRollback quiet(following_, true);
  const QModelIndex index = grid_->table().index(line, 0);
  if (index.isValid() && !grid_->viewport()->rect().contains(0, grid_->rowViewportPosition(line))) {
    grid_->scrollTo(index, QAbstractItemView::PositionAtCenter);
  }
  grid_->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void TableWidget::followSelection() {
  const std::shared_ptr<const TableView> view = grid_->table().view();
  if (!isVisible() || !view->table.by_event) {
    return;
  }
  find_job_.start(
      [view, event_of = view->table.event, event = document_.selection().event] {
        const auto is_it = [&](std::size_t row) { return event_of(row) == event && !view->branches.contains(row); };
        return event ? static_cast<std::size_t>(std::find_if(view->rows.begin(), view->rows.end(), is_it) -
                                                view->rows.begin())
                     : view->rows.size();
      },
      [this, view](std::size_t place) {
        if (view == grid_->table().view()) {
          showLine(place < view->rows.size() ? grid_->table().reveal(place) : -1);
        }
      });
}

void TableWidget::copy() {
  QItemSelection ranges = grid_->selectionModel()->selection();
  std::sort(ranges.begin(), ranges.end(), [](const auto& a, const auto& b) { return a.top() < b.top(); });
  const std::span<const std::size_t> lines = grid_->table().lines();
  std::vector<std::size_t> rows;
  for (const QItemSelectionRange& range : ranges) {
    rows.insert(rows.end(), lines.begin() + range.top(), lines.begin() + range.bottom() + 1);
  }
  copy_job_.start(
      [chosen = subset(grid_->table().view()->table, std::move(rows))] {
        std::string csv;
        writeCsv(chosen, [&](std::string_view piece) { csv += piece; });
        return toQString(csv);
      },
      [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

void TableWidget::save(const QString& ending, void (*write)(const Table&, const WriteOut&)) {
  const QString path =
      askWhereToSave(this, "Save the table", (table_.id.empty() ? "table" : toQString(table_.id)) + '.' + ending);
  if (path.isEmpty()) {
    return;
  }
  const std::shared_ptr<const TableView> view = grid_->table().view();
  save_job_.start(
      // The grid goes on reading the view's own table.
      [view, table = view->table, path, write, inputs = openPaths(document_)] {
        const Table listed = TableView{table, view->rows, view->top_rows, view->branches}.flattened();
        return saveFile(path, inputs, [&](const WriteOut& out) { write(listed, out); });
      },
      [this](const Status& saved) { warnUnlessSaved(this, saved); });
}

Card* makeTableCard(Document& document, const Table& table) {
  auto* card = new Card(toQString(table.title));
  std::set<Basis> bases;
  for (const Column& column : table.columns) {
    if (column.basis && bases.insert(*column.basis).second) {
      card->header()->addWidget(makeBasisBadge(*column.basis));
    }
  }
  auto* widget = new TableWidget(document, toQString(table.title));
  widget->makeCompact(table.rows);
  widget->setTable([table] { return table; });
  card->body()->addWidget(widget);
  card->body()->addStretch();
  return card;
}

}  // namespace rollscope::ui
