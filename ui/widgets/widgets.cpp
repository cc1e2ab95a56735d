#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QEvent>
#include <QHelpEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QStyle>
#include <QToolButton>
#include <QToolTip>

#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

void applyTextStyle(QLabel* label, TextStyle style) {
  label->setTextFormat(Qt::PlainText);
  if (style == TextStyle::kMuted) {
    label->setProperty("role", "muted");
  } else if (style != TextStyle::kBody) {
    QFont font = label->font();
    font.setBold(true);
    const double factor = style == TextStyle::kFigure ? 1.7 : style == TextStyle::kHeading ? 1.3 : 1;
    font.setPointSizeF(label->fontInfo().pointSizeF() * factor);
    label->setFont(font);
  }
}

// Asks for all the room that its text needs, and is elided only in a window too small to give it.
class InsistentLabel : public ElidedLabel {
 public:
  using ElidedLabel::ElidedLabel;
  QSize minimumSizeHint() const override { return sizeHint(); }
};

}  // namespace

QLabel* makeLabel(const QString& text, TextStyle style) { return new InsistentLabel(text, style); }

QLabel* makeParagraph(const QString& text, TextStyle style) {
  auto* label = new QLabel;
  applyTextStyle(label, style);
  label->setText(text);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // One long word must not widen the window.
  label->setMinimumWidth(40);
  return label;
}

QLabel* makeBadge(const QString& text, Tone tone) {
  QLabel* label = makeLabel(text);
  QFont font = label->font();
  font.setPointSizeF(label->fontInfo().pointSizeF() * 0.9);
  label->setFont(font);
  label->setProperty("role", "badge");
  label->setProperty("tone", static_cast<int>(tone));
  label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return label;
}

void setTone(QWidget* widget, Tone tone) {
  widget->setProperty("tone", static_cast<int>(tone));
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
}

QPushButton* makeButton(const QString& text, ButtonStyle style, std::function<void()> on_click) {
  auto* button = new QPushButton(text);
  if (style != ButtonStyle::kPlain) {
    button->setProperty("role", style == ButtonStyle::kPrimary ? "primary" : "link");
    button->setCursor(Qt::PointingHandCursor);
  }
  button->setAutoDefault(true);  // Enter presses it
  QObject::connect(button, &QPushButton::clicked, button, std::move(on_click));
  return button;
}

QScrollArea* makeScrollArea(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setWidget(content);
  return area;
}

QVBoxLayout* makeFlushColumn(QWidget* owner) {
  auto* column = new QVBoxLayout(owner);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  return column;
}

QVBoxLayout* makeSheet(QWidget* page, int widest) {
  auto* sheet = new QWidget;
  sheet->setMaximumWidth(widest);
  auto* centred = new QHBoxLayout(page);
  centred->setContentsMargins(0, 0, 0, 0);
  centred->addWidget(sheet);
  auto* column = new QVBoxLayout(sheet);
  column->setContentsMargins(16, 14, 16, 14);
  column->setSpacing(12);
  return column;
}

QWidget* makeStack(QWidget* bar, QWidget* view) {
  auto* stack = new QWidget;
  QVBoxLayout* column = makeFlushColumn(stack);
  column->addWidget(bar);
  column->addWidget(view, 1);
  return stack;
}

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts, const QList<int>& sizes) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  for (QWidget* part : parts) {
    splitter->addWidget(part);
  }
  if (!sizes.isEmpty()) {
    splitter->setSizes(sizes);
  }
  return splitter;
}

QWidget* makeTightRow(std::initializer_list<QWidget*> widgets) {
  auto* group = new QWidget;
  auto* row = new QHBoxLayout(group);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  for (QWidget* widget : widgets) {
    row->addWidget(widget);
  }
  return group;
}

QWidget* makeDivider() {
  auto* line = new QFrame;
  line->setProperty("role", "divider");
  line->setFixedHeight(1);
  return line;
}

ElidedLabel::ElidedLabel(const QString& text, TextStyle style, Qt::TextElideMode mode) : mode_(mode) {
  applyTextStyle(this, style);
  setText(text);
}

QSize ElidedLabel::minimumSizeHint() const { return {0, fontMetrics().height()}; }

bool ElidedLabel::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip && sizeHint().width() > width()) {
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
    return true;
  }
  return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                          elide(fontMetrics(), text(), contentsRect().width() + 1, mode_));
}

PaneBar::PaneBar(std::initializer_list<Control> controls) : row_(new QHBoxLayout(this)) {
  setProperty("role", "bar");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  row_->setContentsMargins(12, 5, 12, 5);
  row_->setSpacing(8);
  for (const auto& [widget, stretch] : controls) {
    row_->addWidget(widget != nullptr ? widget : new QWidget, stretch);
  }
}

Card::Card(const QString& title, const QString& help) : header_(new QHBoxLayout), body_(new QVBoxLayout(this)) {
  setProperty("role", "card");
  setAccessibleName(title);
  body_->setContentsMargins(14, 11, 14, 11);
  body_->setSpacing(6);
  body_->addLayout(header_);
  if (!title.isEmpty()) {
    QLabel* label = makeLabel(title, TextStyle::kStrong);
    label->setToolTip(plainTooltip(help));
    header_->addWidget(label, 1);
  }
}

EmptyState::EmptyState(const QString& title, const QString& explanation)
    : title_(makeParagraph(title, TextStyle::kHeading)),
      explanation_(makeParagraph(explanation, TextStyle::kMuted)),
      actions_(new QHBoxLayout) {
  setProperty("role", "panel");
  auto* text = new QWidget;
  text->setMaximumWidth(560);
  auto* column = new QVBoxLayout(text);
  column->setSpacing(10);
  column->addStretch(2);
  for (QLabel* label : {title_, explanation_}) {
    label->setAlignment(Qt::AlignHCenter);
    column->addWidget(label);
  }
  actions_->setAlignment(Qt::AlignHCenter);
  column->addLayout(actions_);
  column->addStretch(3);

  auto* row = new QHBoxLayout(this);
  row->addStretch(1);
  row->addWidget(text, 100);
  row->addStretch(1);
}

void EmptyState::setText(const QString& title, const QString& explanation) {
  title_->setText(title);
  explanation_->setText(explanation);
}

SegmentedControl::SegmentedControl(const QString& accessible_name, const QStringList& options,
                                   const QStringList& tooltips)
    : group_(new QButtonGroup(this)) {
  setProperty("role", "segments");
  setAccessibleName(accessible_name);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(1, 1, 1, 1);
  row->setSpacing(1);
  for (int i = 0; i < options.size(); ++i) {
    auto* button = new QToolButton;
    button->setText(options[i]);
    button->setToolTip(plainTooltip(tooltips.value(i)));
    button->setCheckable(true);
    button->setChecked(i == 0);
    group_->addButton(button, i);
    row->addWidget(button);
  }
  connect(group_, &QButtonGroup::idToggled, this, [this](int index, bool checked) {
    if (checked) {
      emit chosen(index);
    }
  });
}

int SegmentedControl::current() const { return group_->checkedId(); }

void SegmentedControl::setCurrent(int index) {
  const QSignalBlocker quiet(group_);
  group_->button(index)->setChecked(true);
}

}  // namespace rollscope::ui
