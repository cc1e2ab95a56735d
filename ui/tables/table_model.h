// The one item model: any Table, flat or a tree, as a query left it.
#pragma once

#include <QAbstractTableModel>
#include <QTimer>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/analysis/table_query.h"
#include "core/base/time_format.h"

namespace rollscope::ui {

// A *line* is a row of the model, and a *row* one of the Table. A tree is given as the lines that are not folded away,
// because a QTreeView lays out every row at once and a QTableView only those in sight.
class TableModel : public QAbstractTableModel {
 public:
  static constexpr int kDepthRole = Qt::UserRole;      // in the first column of a tree
  static constexpr int kOpenRole = Qt::UserRole + 1;   // likewise, where the line has children
  static constexpr int kShareRole = Qt::UserRole + 2;  // of all the time lost

  explicit TableModel(QObject* parent = nullptr);

  // `open` unfolds every branch; without it, only the outermost groups of groups are. `hidden` has keys of columns.
  void setView(std::shared_ptr<const TableView> view, timeline::TimeUnit unit, bool open = false,
               const QStringList& hidden = {});
  const std::shared_ptr<const TableView>& view() const { return view_; }
  bool isFilling() const { return filler_.isActive(); }

  std::span<const std::size_t> lines() const { return view_->table.parent ? tree_lines_ : view_->rows; }
  // Unfolds what hides the row at that place in TableView::rows, and gives its line.
  int reveal(std::size_t place);
  void setOpen(int line, bool open);

  // The Table's column in each section.
  const std::vector<std::size_t>& sections() const { return sections_; }
  const Column& columnIn(int section) const { return view_->table.columns[sections_[section]]; }
  std::optional<std::size_t> leafNames() const { return leaf_names_; }
  Cell cell(const QModelIndex& index) const;
  // With times in the unit that the user chose.
  QString text(const Column& column, const Cell& value) const;

  bool names_are_links = false;  // where a row has a scope

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

 private:
  void openOuterGroups(std::optional<std::size_t> parent);
  void addTreeLines(std::optional<std::size_t> parent);
  void announceLines(int more);
  QVariant treeData(std::size_t row, int role) const;

  std::shared_ptr<const TableView> view_ = std::make_shared<TableView>();
  timeline::TimeUnit unit_ = timeline::TimeUnit::kAuto;
  std::vector<std::size_t> sections_;
  std::optional<std::size_t> leaf_names_;  // the column that stands in for a group's name on the rows under it
  std::unordered_set<std::size_t> open_;
  std::vector<std::size_t> tree_lines_;
  int announced_ = 0;
  QTimer filler_;
};

}  // namespace rollscope::ui
