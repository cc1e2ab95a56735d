#include "ui/tables/table_grid.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QStyledItemDelegate>
#include <algorithm>
#include <utility>

#include "ui/theme/theme.h"

namespace rollscope::ui {
namespace {

constexpr int kIndentPx = 14;
constexpr int kCellPaddingPx = 22;
constexpr int kShareBarPx = 56;
constexpr int kLinesMeasured = 16;

// Where a cell's text may begin: past its depth in the tree, and the room for an arrow.
int indentOf(const QModelIndex& index) {
  const QVariant depth = index.data(TableModel::kDepthRole);
  return depth.isValid() ? (depth.toInt() + 1) * kIndentPx : 0;
}

class CellDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QVariant open = index.data(TableModel::kOpenRole);
    QStyleOptionViewItem cell = option;
    cell.state &= ~QStyle::State_HasFocus;
    // The end of a label's path tells most.
    if (const std::string& title = static_cast<const TableModel*>(index.model())->columnIn(index.column()).title;
        title == "Label" || (title == "Name" && index.data().toString().contains(" / "))) {
      cell.textElideMode = Qt::ElideLeft;
    }
    cell.rect.setLeft(option.rect.left() + indentOf(index));
    cell.font.setBold(index.siblingAtColumn(0).data(TableModel::kOpenRole).isValid());
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(option.rect, theme().selection);
    }
    QStyledItemDelegate::paint(painter, cell, index);
    const double middle = option.rect.center().y() + 1;
    if (const double share = index.data(TableModel::kShareRole).toDouble(); share > 0) {
      painter->fillRect(QRectF(option.rect.left() + 8, middle - 4, std::max(share * kShareBarPx, 1.0), 8),
                        theme().tone(Tone::kCritical));
    }
    if (open.isValid()) {
      painter->save();
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(QPen(theme().muted, 1.4));
      painter->translate(cell.rect.left() - 4, middle);
      painter->rotate(open.toBool() ? 90 : 0);
      painter->drawPolyline(QPolygonF({{-2, -4}, {2, 0}, {-2, 4}}));
      painter->restore();
    }
  }
};

}  // namespace

TableGrid::TableGrid() : model_(new TableModel(this)) {
  setModel(model_);
  setItemDelegate(new CellDelegate(this));
  setSelectionBehavior(SelectRows);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  setIconSize({9, 9});
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  QHeaderView* const header = horizontalHeader();
  header->setSortIndicatorShown(true);
  header->setSortIndicatorClearable(true);
  // To paint itself, a header asks whether every row of a column is selected. This one never finds any.
  header->setSelectionModel(new QItemSelectionModel(model_, this));
  disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
  // A branch that opens may fill columns that were empty.
  connect(model_, &TableModel::dataChanged, this, &TableGrid::measureColumns);
  connect(header, &QHeaderView::sectionResized, this, [this, header] {
    user_sized_ |= header->underMouse() && header->testAttribute(Qt::WA_SetCursor) &&
                   QGuiApplication::mouseButtons() != Qt::NoButton;
  });
}

void TableGrid::measureColumns() {
  QStringList titles;
  for (int section = 0; section < model_->columnCount(); ++section) {
    titles << model_->headerData(section, Qt::Horizontal).toString();
  }
  if (std::exchange(titles_, titles) != titles) {
    wanted_widths_.assign(titles.size(), 0);
    user_sized_ = false;
  }
  // The first and last lines, and some from all through the table.
  const int count = model_->rowCount();
  std::vector<int> lines;
  for (int step = 0; step < std::min(count, kLinesMeasured); ++step) {
    lines.insert(lines.end(), {step, count - 1 - step, count / kLinesMeasured * step});
  }
  QFont bold = font();
  bold.setBold(static_cast<bool>(model_->view()->table.parent));
  const QFontMetrics metrics(bold);
  for (int section = 0; section < titles.size(); ++section) {
    int& width = wanted_widths_[section];
    width = std::max(width, fontMetrics().horizontalAdvance(titles[section]) + kCellPaddingPx);
    QStringList texts;
    qsizetype longest = 0;
    int extra = 0;
    for (const int line : lines) {
      const QModelIndex index = model_->index(line, section);
      texts << index.data().toString().left(200);
      longest = std::max(longest, texts.last().size());
      extra = std::max(extra, indentOf(index) + (index.data(TableModel::kShareRole).toDouble() > 0 ? kShareBarPx : 0));
    }
    // Shaping text is slow. Digits are all as wide, but a word may be wider than one with a few more letters.
    const bool is_text = model_->columnIn(section).unit == Unit::kText;
    texts.removeIf([&](const QString& text) { return text.size() < longest - (is_text ? 2 : 0); });
    texts.removeDuplicates();
    for (const QString& text : texts.mid(0, is_text ? kLinesMeasured : 1)) {
      width = std::max(width, metrics.horizontalAdvance(text + ' ') + kCellPaddingPx + extra);
    }
  }
  fitColumns();
}

void TableGrid::fitColumns() {
  if (user_sized_ || std::ssize(wanted_widths_) != model_->columnCount()) {
    return;
  }
  const int digit = fontMetrics().horizontalAdvance('0');
  const auto width_of = [&](int section, int most_digits) {
    // A spread is figures, which are never cut.
    const bool is_text = model_->columnIn(section).unit == Unit::kText && model_->columnIn(section).key != "spread";
    // The first column names the rows, and a tree's has indents.
    const int more = section > 0 ? 0 : model_->view()->table.parent ? 14 : most_digits - 20;
    const int most = (most_digits + more) * digit;
    return is_text ? std::min(wanted_widths_[section], most) : wanted_widths_[section];
  };
  const auto spare_with = [&](int most_digits) {
    int spare = viewport()->width();
    for (int section = 0; section < model_->columnCount(); ++section) {
      spare -= width_of(section, most_digits);
    }
    return spare;
  };
  // A table that must scroll anyway gains nothing from narrow texts.
  const bool can_fit = spare_with(20) >= 0;
  int digits = can_fit ? 160 : 30;
  while (can_fit && spare_with(digits) < 0) {
    --digits;
  }
  // A little of what is left keeps the columns apart; the rest stays empty, so that a line is easy to follow.
  const int gap = std::clamp(spare_with(digits) / std::max(model_->columnCount(), 1), 0, 4 * digit);
  for (int section = 0; section < model_->columnCount(); ++section) {
    setColumnWidth(section, width_of(section, digits) + gap);
  }
}

void TableGrid::resizeEvent(QResizeEvent* event) {
  const int current_top = currentIndex().isValid() ? rowViewportPosition(currentIndex().row()) : -1;
  QTableView::resizeEvent(event);
  fitColumns();
  // The selected line stays in sight.
  if (current_top >= std::max(event->size().height() - rowHeight(0), 0) && current_top < event->oldSize().height()) {
    scrollTo(currentIndex(), PositionAtCenter);
  }
}

void TableGrid::mousePressEvent(QMouseEvent* event) {
  const QModelIndex index = indexAt(event->position().toPoint());
  const QVariant open = index.data(TableModel::kOpenRole);
  if (open.isValid() && event->position().x() < visualRect(index).left() + indentOf(index) + 4) {
    model_->setOpen(index.row(), !open.toBool());
  } else {
    QTableView::mousePressEvent(event);
  }
}

void TableGrid::keyPressEvent(QKeyEvent* event) {
  const bool is_branch = currentIndex().siblingAtColumn(0).data(TableModel::kOpenRole).isValid();
  if (is_branch && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
    model_->setOpen(currentIndex().row(), event->key() == Qt::Key_Right);
  } else {
    QTableView::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
