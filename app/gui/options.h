// The command line of rollscope-gui.
#pragma once

#include <QSize>

#include "ui/document/document.h"
#include "ui/theme/theme.h"

namespace rollscope::gui {

struct Options {
  ui::Source source;
  QString text_to_print;  // for --help and --version
  bool shot = false;
  int pane = 0;
  Scope scope;
  std::optional<EventIndex> event;
  QString output;
  QSize size{1600, 900};
  std::optional<ui::ThemeChoice> theme;
};

// Needs no QApplication, since the options decide how that is made.
Result<Options> parseOptions(const QStringList& arguments);

}  // namespace rollscope::gui
