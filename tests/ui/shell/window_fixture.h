// A fixture that drives the main window.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <qtestkeyboard.h>
#include <qtestmouse.h>
#include <qtestsupport_core.h>
#include <qtestsupport_widgets.h>

#include <QAbstractButton>
#include <QLabel>
#include <QSettings>
#include <QTextBrowser>

#include "tests/support/files.h"
#include "tests/support/synthetic_scene.h"
#include "ui/shell/capture_page.h"
#include "ui/shell/main_window.h"
#include "ui/shell/pane_types.h"

namespace rollscope::ui {

using testing::HasSubstr;
using testing::Not;

// The real window, driven as a user would: by clicks and keys on widgets that are found by name.
class WindowTest : public testing::Test {
 protected:
  WindowTest() {
    window_.resize(1280, 720);
    window_.show();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window_));
  }
  ~WindowTest() override { QSettings().clear(); }

  static std::filesystem::path sample(const std::string& name) { return test::sourcePath("resources/samples/" + name); }
  std::filesystem::path scene() const {
    return folder_.write("scène 1.rscap", test::SyntheticScene::bytes({40, 600, 100}));
  }

  void open(const std::filesystem::path& path, const QString& pane = "overview") {
    window_.open({{pathToQString(path)}}).showPane(paneIndex(pane));
    finishJobs();
  }

  Document& document() const { return window_.currentPage()->document(); }
  std::string paneInFront() const { return paneTypes()[window_.currentPage()->currentPane()].id; }

  // The visible widget with this accessible name or button text.
  template <typename Widget = QWidget>
  Widget& find(const QString& name) const {
    for (QWidget* widget : window_.findChildren<QWidget*>()) {
      const auto* button = qobject_cast<QAbstractButton*>(widget);
      const bool named = widget->accessibleName() == name || (button != nullptr && button->text() == name);
      if (named && widget->isVisible() && dynamic_cast<Widget*>(widget) != nullptr) {
        return dynamic_cast<Widget&>(*widget);
      }
    }
    throw std::runtime_error("nothing in sight is called " + name.toStdString());
  }

  static void click(QWidget& widget, QPoint point = {}) {
    QTest::mouseClick(&widget, Qt::LeftButton, {}, point);
    finishJobs();
  }
  void click(const QString& name) const { click(find<QAbstractButton>(name)); }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(window_.windowHandle(), key, modifiers);
    finishJobs();
  }

  static void type(const QString& text) {
    QTest::keyClicks(QApplication::focusWidget(), text);
    finishJobs();
  }

  static std::string textIn(const QWidget& widget) {
    QString text;
    for (const QLabel* label : widget.findChildren<QLabel*>()) {
      text += label->isVisible() ? label->text() + '\n' : QString();
    }
    return text.toStdString();
  }
  std::string details() const { return find<QTextBrowser>("Details").toPlainText().toStdString(); }

  test::TempFolder folder_;
  MainWindow window_;
};

}  // namespace rollscope::ui
