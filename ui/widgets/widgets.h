// The small parts that panes are made of, so that they all look alike.
#pragma once

#include <QFrame>
#include <QLabel>
#include <QStringList>
#include <cstdint>
#include <functional>

#include "ui/theme/theme.h"

class QButtonGroup;
class QHBoxLayout;
class QPushButton;
class QScrollArea;
class QSplitter;
class QVBoxLayout;

namespace rollscope::ui {

enum class TextStyle : std::uint8_t { kBody, kMuted, kStrong, kHeading, kFigure };

// Always plain text. A paragraph wraps and can be selected.
QLabel* makeLabel(const QString& text, TextStyle style = TextStyle::kBody);
QLabel* makeParagraph(const QString& text, TextStyle style = TextStyle::kBody);
QLabel* makeBadge(const QString& text, Tone tone = Tone::kNeutral);
void setTone(QWidget* widget, Tone tone);

enum class ButtonStyle : std::uint8_t { kPlain, kPrimary, kLink };
QPushButton* makeButton(const QString& text, ButtonStyle style, std::function<void()> on_click);

// A vertical scroll area around `content`.
QScrollArea* makeScrollArea(QWidget* content);
// A column with no margins or spacing, set as the layout of `owner`.
QVBoxLayout* makeFlushColumn(QWidget* owner);
// A column of cards, no wider than `widest`, in the middle of `page`.
QVBoxLayout* makeSheet(QWidget* page, int widest);
// `bar` above `view`.
QWidget* makeStack(QWidget* bar, QWidget* view);
// Its parts cannot be dragged shut.
QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts,
                        const QList<int>& sizes = {});
QWidget* makeTightRow(std::initializer_list<QWidget*> widgets);
QWidget* makeDivider();

// One line of plain text that gives way with an ellipsis, and then shows in full as a tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& text = {}, TextStyle style = TextStyle::kBody,
                       Qt::TextElideMode mode = Qt::ElideRight);
  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  Qt::TextElideMode mode_;
};

// The strip of controls along the top of a pane.
class PaneBar : public QFrame {
 public:
  struct Control {
    QWidget* widget;  // null for empty space
    int stretch = 0;
  };

  explicit PaneBar(std::initializer_list<Control> controls = {});
  QHBoxLayout* row() const { return row_; }

 private:
  QHBoxLayout* row_;
};

// A bordered box with an optional title, whose tooltip is `help`.
class Card : public QFrame {
 public:
  explicit Card(const QString& title = {}, const QString& help = {});
  QHBoxLayout* header() const { return header_; }
  QVBoxLayout* body() const { return body_; }

 private:
  QHBoxLayout* header_;
  QVBoxLayout* body_;
};

// Says why there is nothing to show yet.
class EmptyState : public QFrame {
 public:
  explicit EmptyState(const QString& title = {}, const QString& explanation = {});
  void setText(const QString& title, const QString& explanation);
  // For buttons or a progress bar under the text.
  QHBoxLayout* actions() const { return actions_; }

 private:
  QLabel* title_;
  QLabel* explanation_;
  QHBoxLayout* actions_;
};

// A choice among a few options that are all in sight.
class SegmentedControl : public QFrame {
  Q_OBJECT

 public:
  SegmentedControl(const QString& accessible_name, const QStringList& options, const QStringList& tooltips = {});
  int current() const;
  // Does not emit chosen().
  void setCurrent(int index);

 signals:
  void chosen(int index);

 private:
  QButtonGroup* group_;
};

}  // namespace rollscope::ui
