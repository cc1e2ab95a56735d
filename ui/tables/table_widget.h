// The one table widget. It sorts, filters, groups, copies and saves any Table, and shares the selected event.
#pragma once

#include <QWidget>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/output/table_writers.h"
#include "ui/document/document.h"
#include "ui/tables/table_grid.h"

class QLineEdit;
class QMenu;

namespace rollscope::ui {

class Card;
class ElidedLabel;
class PaneBar;
class OmittedFrames;

// Whatever walks the rows runs off the UI thread, so it stays responsive with millions of them.
class TableWidget : public QWidget {
  Q_OBJECT

 public:
  // Columns are told by their keys. With no `sort_by`, rows keep the table's order.
  struct Arrangement {
    std::string sort_by;
    bool descending = false;
    std::string group_by;
  };

  // `name` is for screen readers.
  TableWidget(Document& document, const QString& name);

  // `make` runs off the UI thread. An error takes the place of the totals.
  void setTable(std::function<Result<Table>()> make);
  // One of tableTypes(), for the document's snapshot.
  void setTable(std::string_view id);
  const Arrangement& arrangement() const { return arrangement_; }
  void arrange(Arrangement wanted);
  void setFilter(const QString& text);

  // Puts a control in the bar, before the filter.
  void addControl(QWidget* control, int stretch = 0);
  // For a card: without the bar and the totals, and as tall as its first rows.
  void makeCompact(std::size_t rows);

  TableGrid& grid() const { return *grid_; }
  // A row of the Table; none while a new one is being made.
  std::optional<std::size_t> currentRow() const;
  // Makes it current if it has a line, and leaves the document's selection alone.
  void showRow(std::size_t row);

  // Makes a line of the grid the current one, and leaves the selected event alone.
  void showLine(int line);

  // For a table whose rows lead into other captures than its own.
  std::function<Document&(const Table& table, std::size_t row)> document_of_row;

 signals:
  // The grid has new lines.
  void filled();
  void currentRowChanged();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void runQuery();
  void present(std::shared_ptr<const TableView> view);
  QString totalsText() const;
  void selectCurrentRow();
  void followSelection();
  void copy();
  void save(const QString& ending, void (*write)(const Table&, const WriteOut&));

  // In table_widget_menu.cpp.
  Document& documentOf(std::size_t row) const;
  void follow(int line);
  void showRowMenu(QPoint point);
  void showHeaderMenu(QPoint point);
  void addColumnChoices(QMenu& menu);
  QString hiddenColumnsKey() const;
  QStringList hiddenColumns() const;

  Document& document_;
  PaneBar* bar_;
  QLineEdit* filter_;
  TableGrid* grid_;
  ElidedLabel* totals_;
  OmittedFrames* omitted_;

  std::function<Result<Table>()> make_;  // until it has run
  Table table_;
  Arrangement arrangement_;
  bool following_ = false;
  Job query_job_;
  Job find_job_;
  Job copy_job_;
  Job save_job_;
};

// A small table under its title, with the basis of its figures.
Card* makeTableCard(Document& document, const Table& table);

}  // namespace rollscope::ui
