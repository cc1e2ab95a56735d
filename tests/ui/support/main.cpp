#include <gtest/gtest.h>

#include <QApplication>

#include "tests/support/files.h"
#include "ui/theme/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const rollscope::test::TempFolder home;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("XDG_CONFIG_HOME", home.path().c_str());
  qputenv("XDG_RUNTIME_DIR", home.path().c_str());
  qunsetenv("DBUS_SESSION_BUS_ADDRESS");
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("rollscope");
  rollscope::ui::applyTheme(rollscope::ui::ThemeChoice::kLight);
  return RUN_ALL_TESTS();
}
