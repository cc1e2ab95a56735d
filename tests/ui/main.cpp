#include <gtest/gtest.h>

#include <QApplication>
#include <cstdio>

#include "tests/support/files.h"
#include "ui/theme/theme.h"

namespace {

// The offscreen platform remarks on each window feature that it lacks.
void printUnlessAboutThePlatform(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
  if (!message.startsWith("This plugin does not support")) {
    std::fprintf(stderr, "%s\n", qPrintable(message));
  }
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const rollscope::test::TempFolder home;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("XDG_CONFIG_HOME", home.path().c_str());
  qputenv("XDG_RUNTIME_DIR", home.path().c_str());
  qunsetenv("DBUS_SESSION_BUS_ADDRESS");
  qInstallMessageHandler(printUnlessAboutThePlatform);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("rollscope");
  rollscope::ui::applyTheme(rollscope::ui::ThemeChoice::kLight);
  return RUN_ALL_TESTS();
}
