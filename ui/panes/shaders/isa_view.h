// Shader assembly: coloured, in blocks that fold, with branches as links and arrows, and with any columns beside it.
#pragma once

#include <QTableView>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "core/base/isa_listing.h"

namespace rollscope::ui {

struct IsaColumn {
  QString title;
  QString help;
  int width_digits = 8;
  std::function<QString(std::size_t line)> text;
  std::function<void(QPainter&, const QRect&, std::size_t line)> paint;  // under the text; may be null
  Qt::Alignment alignment = Qt::AlignRight;
  bool after_code = false;
};

QColor isaColor(IsaWord word);

// Enter, or a click on its label, follows a branch, and Backspace comes back. Left and Right fold and open a block.
class IsaView : public QTableView {
  Q_OBJECT

 public:
  struct Arrow {
    std::size_t from = 0;
    std::size_t to = 0;
  };

  IsaView();

  void setListing(Listing listing, std::vector<IsaColumn> columns);
  const Listing& listing() const { return listing_; }
  std::optional<std::size_t> currentLine() const;
  // Opens its block if that is folded.
  void goToLine(std::size_t line);
  void setFolded(std::size_t line, bool folded);
  // Lines that stand out, in the text and in the scroll bar. In order.
  void setMarks(std::vector<std::size_t> lines);
  const std::vector<std::size_t>& marks() const { return marks_; }
  // Drawn in the margin. Each change of line sets them to the branches from and to it, and then emits lineChanged().
  void setArrows(std::vector<Arrow> arrows);
  const std::vector<Arrow>& arrows() const { return arrows_; }

 signals:
  void lineChanged();

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  // In isa_view_cells.cpp, with the painting.
  void renewModel();
  class Lines;
  class Cells;
  class MarkedBar;
  // Where a line's code begins, in the viewport.
  int textLeft(std::size_t line) const;
  bool isFolded(std::size_t line) const;

  void followBranch(std::size_t line);
  bool isOnLink(QPoint point) const;
  void copyLines() const;

  Listing listing_;
  std::vector<IsaColumn> columns_;  // with one for the code, at `code_column_`
  int code_column_ = 0;
  std::vector<std::size_t> marks_;
  std::vector<Arrow> arrows_;
  std::vector<std::size_t> way_back_;
};

}  // namespace rollscope::ui
