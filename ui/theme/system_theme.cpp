#include "ui/theme/system_theme.h"

#include <QGuiApplication>
#include <QPalette>

namespace rollscope::ui {

bool desktopPaletteIsDark() {
  static const bool dark = QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ||
                           qEnvironmentVariable("GTK_THEME").contains("dark", Qt::CaseInsensitive);
  return dark;
}

}  // namespace rollscope::ui
