#include "ui/theme/style_sheet.h"

#include <utility>

namespace rollscope::ui {
namespace {

constexpr const char* kStyleSheet = R"(
QToolTip { background: $surface; color: $text; border: 1px solid $border; padding: 6px; }
QMenuBar { background: $surface; }
QMenuBar::item { padding: 4px 9px; background: transparent; }
QMenuBar::item:selected, QMenu::item:selected { background: $selection; color: $text; }
QMenu { background: $surface; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 22px 5px 12px; border-radius: 4px; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $border; margin: 4px 6px; }
QSplitter::handle { background: $border; }
QMainWindow::separator { background: $border; width: 3px; height: 3px; }
QScrollArea, QAbstractScrollArea::corner { border: none; }

QLabel[role="muted"] { color: $muted; }
QLabel[role="caption"] { background: $surface; padding: 6px 12px 0 12px; qproperty-indent: 0; }
QLabel[role="totals"] { background: $surface; border-top: 1px solid $grid; }
QFrame[role="card"] { background: $surface; border: 1px solid $border; border-radius: 8px; }
QFrame[role="bar"] { background: $surface; border: none; border-bottom: 1px solid $border; }
QFrame[role="divider"] { background: $grid; border: none; }
QFrame[role="panel"] { background: $surface; border: none; }
QFrame[role="footer"] { background: $surface; border: none; border-top: 1px solid $border; }

QPushButton { background: $surface; border: 1px solid $border; border-radius: 5px; padding: 5px 12px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $selection; }
QPushButton:focus { border-color: $accent; outline: none; }
QPushButton:disabled { color: $faint; }
QPushButton[role="primary"] { background: $accent; color: $onaccent; border-color: $accent; font-weight: bold; }
QPushButton[role="primary"]:hover { background: $pressed; }
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton[role="primary"]:disabled { background: $border; border-color: $border; color: $muted; }
QPushButton[role="link"] { background: transparent; border-color: transparent; color: $accent; padding: 2px 4px; }
QPushButton[role="link"]:hover { background: $selection; }
QPushButton[role="link"]:focus { border-color: $accent; }
QPushButton[role="link"]:disabled { color: $faint; }
QPushButton[role="menu"] { padding-right: 24px; }
QPushButton::menu-indicator {
  image: url(:/icons/chevron-down.png); width: 10px; height: 7px;
  subcontrol-origin: padding; subcontrol-position: right center; right: 7px;
}
QPushButton[role="tile"] { border-radius: 8px; padding: 0; }
QPushButton[role="tile"]:hover { border-color: $accent; background: $surface; }
QToolButton { background: transparent; border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }
QToolButton:hover { background: $hover; }
QToolButton:pressed, QToolButton:checked { background: $selection; }
QToolButton:focus { border-color: $accent; }
QToolButton[role="close"] { padding: 0; }
QToolButton::menu-indicator { image: none; }
QFrame[role="segments"] { background: $window; border: 1px solid $border; border-radius: 6px; }
QFrame[role="segments"] QToolButton { color: $muted; padding: 1px 6px; border-radius: 4px; }
QFrame[role="segments"] QToolButton:checked { color: $text; background: $selection; }

QLineEdit, QComboBox, QAbstractSpinBox {
  background: $surface; border: 1px solid $border; border-radius: 5px; padding: 4px 6px;
}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus { border-color: $accent; }
QComboBox { combobox-popup: 0; padding-right: 10px; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 20px; }
QComboBox QAbstractItemView { border: 1px solid $border; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow, QHeaderView::down-arrow {
  image: url(:/icons/chevron-down.png); width: 10px; height: 7px;
}
QAbstractSpinBox::up-arrow, QHeaderView::up-arrow { image: url(:/icons/chevron-up.png); width: 10px; height: 7px; }
QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-origin: border; subcontrol-position: top center; }
QPlainTextEdit { background: $surface; border: 1px solid $border; border-radius: 5px; }
QPlainTextEdit[role="flush"] { border: none; border-radius: 0; padding: 4px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QProgressBar { background: $border; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QTabBar { outline: none; }
QTabBar::tab { background: transparent; color: $muted; padding: 4px 8px; margin: 3px 2px; border-radius: 5px; }
QTabBar::tab:hover { background: $hover; }
QTabBar::tab:selected { color: $text; background: $selection; }
QTabBar QToolButton { background: $surface; padding: 0; border-radius: 0; }
QTabBar QToolButton[role="close"] { background: transparent; }

QTableView, QListView, QTextBrowser {
  background: $surface; border: none; gridline-color: $grid; outline: none;
  selection-background-color: $selection; selection-color: $text;
}
QListView::item { padding: 3px 5px; border: none; }
QTableView::item { padding: 0 5px; border: none; }
QTableView { border-top: 1px solid $raised; }
QTableView:focus { border-top-color: $accent; }
QListView::item:selected, QTableView::item:selected { background: $selection; color: $text; }
QListView[role="sidebar"] { border-right: 1px solid $border; padding: 2px 6px; }
QListView[role="sidebar"]::item { padding: 3px 6px; border: 1px solid transparent; border-radius: 5px; }
QListView[role="sidebar"]::item:hover:!selected { background: $hover; }
QListView[role="sidebar"]::item:focus { border-color: $accent; }
QListView[role="sidebar"]::item:disabled { color: $muted; background: transparent; }
QHeaderView { background: $raised; }
QHeaderView::section {
  background: $raised; color: $muted; padding: 6px 0 4px 7px; border: none;
  border-bottom: 1px solid $border; border-right: 1px solid $grid;
}

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $thumb; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

constexpr const char* kToneRules = R"(
QLabel[tone="%1"] { color: %2; }
QLabel[role="badge"][tone="%1"] { background: %3; border-radius: 4px; padding: 1px 6px; qproperty-indent: 0; }
QFrame[role="banner"][tone="%1"] { background: %4; border: 1px solid %5; border-radius: 8px; }
)";

}  // namespace

QString styleSheetFor(const Theme& colors) {
  const std::pair<const char*, QColor> names[] = {
      {"$window", colors.window},
      {"$surface", colors.surface},
      {"$raised", colors.raised},
      {"$border", colors.border},
      {"$grid", colors.grid},
      {"$text", colors.text},
      {"$muted", colors.muted},
      {"$accent", colors.accent},
      {"$selection", colors.selection},
      {"$onaccent", textColorOn(colors.accent)},
      {"$pressed", mix(colors.accent, colors.text, 0.2)},
      {"$hover", mix(colors.surface, colors.text, 0.07)},
      {"$thumb", mix(colors.surface, colors.text, 0.25)},
      {"$faint", mix(colors.muted, colors.surface, 0.4)},
  };
  QString sheet = kStyleSheet;
  for (const auto& [name, color] : names) {
    sheet.replace(name, color.name());
  }
  for (std::size_t tone = 0; tone < colors.tones.size(); ++tone) {
    const QColor& color = colors.tones.at(tone);
    // An amber dark enough to read makes a muddy background.
    const QColor& pure = static_cast<Tone>(tone) == Tone::kWarning ? colors.rainbow[1] : color;
    const auto tint = [&](double amount) { return mix(colors.surface, pure, amount).name(); };
    sheet += QString(kToneRules).arg(QString::number(tone), color.name(), tint(0.17), tint(0.09), tint(0.45));
  }
  return sheet;
}

}  // namespace rollscope::ui
