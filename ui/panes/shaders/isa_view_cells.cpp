#include <QFontDatabase>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <algorithm>
#include <array>

#include "ui/panes/shaders/isa_view.h"
#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

constexpr int kArrowMarginPx = 34;
constexpr int kInstructionIndentPx = 16;
constexpr int kIsaCellInsetPx = 6;
constexpr int kWidestCodeDigits = 110;

}  // namespace

QColor isaColor(IsaWord word) {
  const Theme& colors = theme();
  // The bars' colours are too pale for text.
  const auto ink = [&](std::size_t hue) { return mix(colors.rainbow.at(hue), colors.text, 0.3); };
  const std::array all{colors.text,   ink(3),       ink(0), ink(1),        ink(6),
                       colors.accent, colors.muted, ink(4), colors.accent, colors.text};
  return all.at(static_cast<std::size_t>(word));
}

class IsaView::Lines : public QAbstractTableModel {
 public:
  explicit Lines(IsaView& view) : QAbstractTableModel(&view), view_(view) {}

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(view_.listing_.size()); }
  int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(view_.columns_.size()); }

  QVariant data(const QModelIndex& index, int role) const override {
    return role == Qt::DisplayRole ? view_.columns_[index.column()].text(index.row()) : QVariant();
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal) {
      return {};
    }
    const IsaColumn& column = view_.columns_[section];
    if (role == Qt::ToolTipRole && !column.help.isEmpty()) {
      return plainTooltip(column.help);
    }
    if (role == Qt::TextAlignmentRole) {
      return (column.alignment | Qt::AlignVCenter).toInt();
    }
    return role == Qt::DisplayRole ? column.title + "  " : QVariant();
  }

 private:
  const IsaView& view_;
};

class IsaView::Cells : public QStyledItemDelegate {
 public:
  explicit Cells(IsaView& view) : QStyledItemDelegate(&view), view_(view) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const std::size_t line = index.row();
    const IsaColumn& column = view_.columns_[index.column()];
    painter->save();
    painter->setClipRect(option.rect);
    painter->setFont(view_.font());
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(option.rect, theme().selection);
    } else if (std::binary_search(view_.marks_.begin(), view_.marks_.end(), line)) {
      painter->fillRect(option.rect, withAlpha(theme().tone(Tone::kWarning), 0.16));
    } else if (view_.listing_[line].is_label) {
      painter->fillRect(option.rect, theme().raised);
    }
    if (index.column() == view_.code_column_) {
      paintCode(*painter, option.rect, line);
    } else {
      const QRect box = option.rect.adjusted(kIsaCellInsetPx, 0, -kIsaCellInsetPx, 0);
      if (column.paint) {
        column.paint(*painter, box, line);
      }
      painter->setPen(theme().muted);
      painter->drawText(box, (column.alignment | Qt::AlignVCenter).toInt(),
                        elide(view_.fontMetrics(), column.text(line), box.width()));
    }
    painter->restore();
  }

 private:
  void paintCode(QPainter& painter, QRect box, std::size_t line) const {
    const ListingLine& shown = view_.listing_[line];
    box.setLeft(view_.textLeft(line));
    QFont font = view_.font();
    for (const IsaSpan& span : isaSpans(shown.code)) {
      const QString text = toQString(span.text);
      font.setBold(shown.is_label);
      font.setUnderline(span.word == IsaWord::kLabel && shown.target);
      painter.setFont(font);
      painter.setPen(shown.is_label ? theme().text : isaColor(span.word));
      painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, text);
      box.setLeft(box.left() + view_.fontMetrics().horizontalAdvance(text));
    }
    if (shown.is_label) {
      painter.setRenderHint(QPainter::Antialiasing);
      painter.setPen(QPen(theme().muted, 1.4));
      painter.translate(view_.textLeft(line) - 8, box.center().y() + 1);
      painter.rotate(view_.isFolded(line) ? -90 : 0);
      painter.drawPolyline(QPolygonF({{-4, -2}, {0, 2}, {4, -2}}));
    }
  }

  const IsaView& view_;
};

class IsaView::MarkedBar : public QScrollBar {
 public:
  explicit MarkedBar(const IsaView& view) : view_(view) {}

 protected:
  void paintEvent(QPaintEvent* event) override {
    QScrollBar::paintEvent(event);
    QPainter painter(this);
    const QHeaderView& rows = *view_.verticalHeader();
    for (const std::size_t line : view_.marks_) {
      const double share = rows.sectionPosition(static_cast<int>(line)) / std::max<double>(rows.length(), 1);
      painter.fillRect(QRectF(1, share * (height() - 2), width() - 2, 2), theme().tone(Tone::kWarning));
    }
  }

 private:
  const IsaView& view_;
};

IsaView::IsaView() {
  QFont code_font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  code_font.setPointSizeF(font().pointSizeF());
  horizontalHeader()->setFont(font());
  setFont(code_font);
  setAccessibleName("Shader code");
  setAccessibleDescription("Enter follows a branch and Backspace comes back. Left and Right fold and open a block.");
  setItemDelegate(new Cells(*this));
  setVerticalScrollBar(new MarkedBar(*this));
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setMouseTracking(true);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(QFontMetrics(code_font).height() + 3);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setSectionsClickable(false);
  horizontalHeader()->setHighlightSections(false);
  setListing({}, {});
}

void IsaView::renewModel() {
  qDeleteAll(findChildren<QAbstractTableModel*>(Qt::FindDirectChildrenOnly));
  setModel(new Lines(*this));
  std::size_t longest = 0;
  for (const ListingLine& line : listing_) {
    longest = std::max(longest, line.code.size());
  }
  columns_[code_column_].width_digits = static_cast<int>(std::min<std::size_t>(longest, kWidestCodeDigits));
  for (int index = 0; index < std::ssize(columns_); ++index) {
    const int text_width = fontMetrics().horizontalAdvance(QString(columns_[index].width_digits, '0'));
    setColumnWidth(index, std::max(text_width + 2 * kIsaCellInsetPx +
                                       (index == code_column_ ? kArrowMarginPx + 2 * kInstructionIndentPx : 0),
                                   horizontalHeader()->sectionSizeHint(index)));
  }
}

int IsaView::textLeft(std::size_t line) const {
  return columnViewportPosition(code_column_) + kArrowMarginPx +
         kInstructionIndentPx * (listing_[line].is_label ? 1 : 2);
}

void IsaView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  QPainter painter(viewport());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().accent, 1.5));
  const double right = columnViewportPosition(code_column_) + kArrowMarginPx - 2;
  const auto middle = [this](std::size_t line) {
    return rowViewportPosition(static_cast<int>(line)) + verticalHeader()->defaultSectionSize() / 2.0;
  };
  for (std::size_t index = 0; index < arrows_.size(); ++index) {
    const double left = right - 12 - 5.0 * static_cast<double>(index % 4);
    const double from = middle(arrows_[index].from);
    const double to = middle(arrows_[index].to);
    painter.drawPolyline(QPolygonF({{right, from}, {left, from}, {left, to}, {right, to}}));
    painter.drawPolyline(QPolygonF({{right - 4, to - 3}, {right, to}, {right - 4, to + 3}}));
  }
}

}  // namespace rollscope::ui
