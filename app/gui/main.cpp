#include <fmt/format.h>

#include <QApplication>
#include <QSettings>

#include "app/gui/options.h"
#include "core/base/process.h"
#include "core/base/safe_text.h"
#include "ui/document/save_file.h"
#include "ui/shell/capture_page.h"
#include "ui/shell/main_window.h"
#include "ui/theme/text.h"

namespace rollscope::gui {
namespace {

constexpr int kBadInput = 2;

int complain(const Error& error) {
  fmt::print(stderr, "rollscope: {}\n", error.message);
  return kBadInput;
}

void goToRequestedPlace(ui::CapturePage& page, const Options& options) {
  page.showPane(options.pane);
  ui::Document& document = page.document();
  document.setScope(options.scope, options.event ? std::optional(ui::Selection{.event = options.event}) : std::nullopt);
}

// A picture is the same for everyone: it neither reads the user's settings nor leaves a trace in them.
int takeShot(const Options& options) {
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, "/dev/null");
  ui::applyTheme(options.theme.value_or(ui::ThemeChoice::kLight));
  ui::MainWindow window;
  window.setFixedSize(options.size);
  window.show();
  ui::CapturePage& page = window.open(options.source);
  goToRequestedPlace(page, options);
  ui::finishJobs();
  if (!page.document().hasSnapshot()) {
    return complain({oneLine(page.document().error().toStdString())});
  }
  if (page.document().scope().isWhole() != options.scope.isWhole()) {
    return complain({oneLine("no event lies in " + options.scope.text())});
  }
  if (page.document().scope() != options.scope) {
    return complain({oneLine(fmt::format("event {} is not in {}", options.event.value_or(0), options.scope.text()))});
  }
  if (options.event && !page.document().selection().event) {
    return complain({fmt::format("there is no event {}: the capture has {}", *options.event,
                                 page.document().snapshot().eventCount())});
  }
  for (const rscap::Note& note : page.document().capture().notes) {
    if (note.damage) {
      fmt::print(stderr, "rollscope: warning: {}\n", oneLine(note.text));
    }
  }
  const Status written = ui::writePicture(window, options.output, options.source.paths);
  return written ? 0 : complain({oneLine(written.error().message)});
}

int showWindow(const Options& options) {
  ui::applyTheme(options.theme.value_or(ui::savedThemeChoice()));
  ui::MainWindow window;
  window.restoreLayout();
  window.show();
  if (options.source.paths.isEmpty()) {
    window.restoreSession();
    return QApplication::exec();
  }
  window.openAll(options.source);
  if (ui::CapturePage* page = window.currentPage()) {
    goToRequestedPlace(*page, options);
  }
  return QApplication::exec();
}

int run(int argc, char** argv) {
  platform::reserveStandardStreams();
  QStringList arguments;
  for (int i = 0; i < argc; ++i) {
    arguments << ui::pathToQString(argv[i]);
  }
  const Result<Options> options = parseOptions(arguments);
  if (!options) {
    return complain(options.error());
  }
  if (!options->text_to_print.isEmpty()) {
    fmt::print("{}\n", options->text_to_print.toStdString());
    return 0;
  }
  if (options->shot) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("DBUS_SESSION_BUS_ADDRESS");
    // Qt's remarks on the locale and the missing desktop are no concern of a picture's.
    qputenv("QT_LOGGING_RULES", "*.warning=false");
  } else if (!platform::hasDisplay() && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    return complain({"there is no display for the window; `rollscope report` and `rollscope shot` need none"});
  }
  int own_argc = 1;
  const QApplication application(own_argc, argv);
  QApplication::setOrganizationName("rollscope");
  QApplication::setApplicationName("rollscope");
  QApplication::setDesktopFileName("rollscope");
  QSettings::setDefaultFormat(QSettings::IniFormat);
  const int status = options->shot ? takeShot(*options) : showWindow(*options);
  // Closing the window cancelled them, but they still post to the application.
  ui::finishJobs();
  return status;
}

}  // namespace
}  // namespace rollscope::gui

int main(int argc, char** argv) { return rollscope::gui::run(argc, argv); }
