#include "ui/panes/shaders/isa_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>
#include <utility>

#include "ui/theme/text.h"

namespace rollscope::ui {

void IsaView::setListing(Listing listing, std::vector<IsaColumn> columns) {
  setModel(nullptr);
  listing_ = std::move(listing);
  columns_ = std::move(columns);
  const auto place =
      std::stable_partition(columns_.begin(), columns_.end(), [](const IsaColumn& each) { return !each.after_code; });
  code_column_ = static_cast<int>(place - columns_.begin());
  columns_.insert(place, {.title = "Code",
                          .text = [this](std::size_t line) { return toQString(listing_[line].code); },
                          .alignment = Qt::AlignLeft});
  way_back_.clear();
  arrows_.clear();
  setMarks({});
  renewModel();
}

std::optional<std::size_t> IsaView::currentLine() const {
  return currentIndex().isValid() ? std::optional<std::size_t>(currentIndex().row()) : std::nullopt;
}

void IsaView::goToLine(std::size_t line) {
  const QModelIndex index = model()->index(static_cast<int>(line), code_column_);
  if (!index.isValid()) {
    return;
  }
  if (isRowHidden(index.row())) {
    setFolded(line, false);
  }
  const int left = horizontalScrollBar()->value();
  if (const int top = rowViewportPosition(index.row());
      top < 0 || top + rowHeight(index.row()) > viewport()->height()) {
    scrollTo(index, PositionAtCenter);
  }
  selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  horizontalScrollBar()->setValue(left);  // a long line must not push the figures out of sight
}

void IsaView::setMarks(std::vector<std::size_t> lines) {
  marks_ = std::move(lines);
  viewport()->update();
  verticalScrollBar()->update();
}

void IsaView::setArrows(std::vector<Arrow> arrows) {
  arrows_ = std::move(arrows);
  viewport()->update();
}

void IsaView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  std::vector<Arrow> branches;
  for (std::size_t line = 0; line < listing_.size(); ++line) {
    if (const auto target = listing_[line].target; target && (line == currentLine() || target == currentLine())) {
      branches.push_back({line, *target});
    }
  }
  setArrows(std::move(branches));
  emit lineChanged();
}

bool IsaView::isFolded(std::size_t line) const {
  return line + 1 < listing_.size() && isRowHidden(static_cast<int>(line + 1));
}

// The block that the line heads or lies in.
void IsaView::setFolded(std::size_t line, bool folded) {
  while (line > 0 && !listing_[line].is_label) {
    --line;
  }
  if (!listing_[line].is_label) {
    return;
  }
  if (folded) {
    goToLine(line);
  }
  for (++line; line < listing_.size() && !listing_[line].is_label; ++line) {
    setRowHidden(static_cast<int>(line), folded);
  }
  viewport()->update();
}

void IsaView::followBranch(std::size_t line) {
  if (const std::optional<std::size_t> target = listing_[line].target) {
    way_back_.push_back(line);
    goToLine(*target);
  }
}

bool IsaView::isOnLink(QPoint point) const {
  const QModelIndex index = indexAt(point);
  if (index.column() != code_column_ || !listing_[index.row()].target) {
    return false;
  }
  int left = textLeft(index.row());
  for (const IsaSpan& span : isaSpans(listing_[index.row()].code)) {
    const int right = left + fontMetrics().horizontalAdvance(toQString(span.text));
    if (point.x() >= left && point.x() < right) {
      return span.word == IsaWord::kLabel;
    }
    left = right;
  }
  return false;
}

void IsaView::mouseMoveEvent(QMouseEvent* event) {
  viewport()->setCursor(isOnLink(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
  QTableView::mouseMoveEvent(event);
}

void IsaView::mouseReleaseEvent(QMouseEvent* event) {
  QTableView::mouseReleaseEvent(event);
  const QModelIndex index = indexAt(event->pos());
  if (event->button() != Qt::LeftButton || event->modifiers() != Qt::NoModifier || index.column() != code_column_) {
    return;
  }
  if (isOnLink(event->pos())) {
    followBranch(index.row());
  } else if (listing_[index.row()].is_label && event->pos().x() < textLeft(index.row())) {
    setFolded(index.row(), !isFolded(index.row()));
  }
}

void IsaView::copyLines() const {
  QModelIndexList rows = selectionModel()->selectedRows(code_column_);
  std::sort(rows.begin(), rows.end());
  QString text;
  for (const QModelIndex& row : rows) {
    text += (listing_[row.row()].is_label ? "" : "\t") + row.data().toString() + '\n';
  }
  QGuiApplication::clipboard()->setText(text);
}

void IsaView::keyPressEvent(QKeyEvent* event) {
  const std::optional<std::size_t> line = currentLine();
  const int key = event->modifiers().testFlag(Qt::AltModifier) ? 0 : event->key();
  if (event->matches(QKeySequence::Copy)) {
    copyLines();
  } else if (line && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
    followBranch(*line);
  } else if (line && (key == Qt::Key_Left || key == Qt::Key_Right)) {
    setFolded(*line, key == Qt::Key_Left);
  } else if (key == Qt::Key_Backspace && !way_back_.empty()) {
    goToLine(way_back_.back());
    way_back_.pop_back();
  } else {
    QTableView::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
