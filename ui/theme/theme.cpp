#include "ui/theme/theme.h"

#include <QApplication>
#include <QPalette>
#include <QStyleFactory>
#include <QToolTip>

#include "ui/theme/style_sheet.h"
#include "ui/theme/system_theme.h"

namespace rollscope::ui {
namespace {

Theme lightTheme() {
  return {.dark = false,
          .window = 0xf2f4f7,
          .surface = 0xffffff,
          .raised = 0xf6f7fa,
          .border = 0xd8dce3,
          .grid = 0xebedf1,
          .text = 0x1b2028,
          .muted = 0x5c6675,
          .accent = 0x1f66d0,
          .selection = 0xdbe8fc,
          .stall = 0xcf2242,
          .idle = 0x747e8e,
          .barrier = 0x7a5fc7,
          .neutral = 0x9aa3b1,
          .tones = {0x5c6675, 0x14784f, 0x1f66d0, 0x9c6000, 0xc31f3c},
          .rainbow = {0xd55e00, 0xe69f00, 0xe2d12c, 0x009e73, 0x56b4e9, 0x0072b2, 0xcc79a7}};
}

Theme darkTheme() {
  return {.dark = true,
          .window = 0x121419,
          .surface = 0x1a1d24,
          .raised = 0x22262f,
          .border = 0x323844,
          .grid = 0x262a33,
          .text = 0xe4e7ed,
          .muted = 0x99a2b1,
          .accent = 0x6aa6ff,
          .selection = 0x243a5c,
          .stall = 0xff5c77,
          .idle = 0x8a94a5,
          .barrier = 0xa48df0,
          .neutral = 0x6b7484,
          .tones = {0x99a2b1, 0x4cc795, 0x6aa6ff, 0xf0b13e, 0xff7088},
          .rainbow = {0xe8701a, 0xeeab1c, 0xf0e442, 0x14b386, 0x6cc2f2, 0x2a86d0, 0xd687b3}};
}

Theme& currentTheme() {
  static Theme current = lightTheme();
  return current;
}

QPalette paletteOf(const Theme& colors) {
  QPalette palette(colors.raised, colors.window);
  palette.setColor(QPalette::Base, colors.surface);
  palette.setColor(QPalette::AlternateBase, colors.raised);
  palette.setColor(QPalette::ToolTipBase, colors.surface);
  palette.setColor(QPalette::Highlight, colors.accent);
  palette.setColor(QPalette::HighlightedText, textColorOn(colors.accent));
  palette.setColor(QPalette::Link, colors.accent);
  palette.setColor(QPalette::PlaceholderText, colors.muted);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colors.text);
    palette.setColor(QPalette::Disabled, role, mix(colors.muted, colors.surface, 0.4));
  }
  return palette;
}

}  // namespace

QColor Theme::category(std::size_t index) const {
  static constexpr std::array<std::size_t, 7> kOrder = {5, 1, 3, 6, 4, 0, 2};
  const QColor base = rainbow.at(kOrder.at(index % kOrder.size()));
  return index / kOrder.size() % 2 == 0 ? base : mix(base, Qt::white, 0.45);
}

const Theme& theme() { return currentTheme(); }

void applyTheme(ThemeChoice choice) {
  static ThemeChoice last_choice;
  static const SystemTheme* system = [] {
    auto* made = new SystemTheme(qApp);
    QObject::connect(made, &SystemTheme::changed, made, [] { applyTheme(last_choice); });
    return made;
  }();
  last_choice = choice;
  const bool dark = choice == ThemeChoice::kSystem ? system->dark() : choice == ThemeChoice::kDark;
  currentTheme() = dark ? darkTheme() : lightTheme();
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(QStyleFactory::create("Fusion"));
  }
  QApplication::setPalette(paletteOf(theme()));
  if (dark) {
    // Fusion outlines a check box in a darker shade of the window, which cannot be seen on a dark one.
    QPalette outlined = paletteOf(theme());
    outlined.setColor(QPalette::Window, theme().muted);
    QApplication::setPalette(outlined, "QCheckBox");
  }
  QToolTip::setPalette(paletteOf(theme()));
  qApp->setStyleSheet(styleSheetFor(theme()));
}

QColor mix(const QColor& from, const QColor& to, double amount) {
  const QRgb a = from.rgb();
  const QRgb b = to.rgb();
  const auto channel = [amount](int start, int end) { return qRound(start + (end - start) * amount); };
  return qRgb(channel(qRed(a), qRed(b)), channel(qGreen(a), qGreen(b)), channel(qBlue(a), qBlue(b)));
}

QColor withAlpha(QColor color, double alpha) {
  color.setAlphaF(static_cast<float>(alpha));
  return color;
}

QColor textColorOn(const QColor& background) {
  const double luma = 0.299 * background.red() + 0.587 * background.green() + 0.114 * background.blue();
  return luma > 132 ? QColor(0x14171c) : QColor(Qt::white);
}

}  // namespace rollscope::ui
