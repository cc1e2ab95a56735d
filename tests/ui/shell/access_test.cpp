// Every pane and dialog can be used on a small screen, from the keyboard and with a screen reader.

#include <QSet>
#include <algorithm>
#include <vector>

#include "tests/support/trace/sum_trace.h"
#include "tests/support/trace/synthetic_frame.h"
#include "tests/ui/shell/window_fixture.h"

namespace rollscope::ui {
namespace {

// A combo box reads out its value, and needs a name or a label besides.
bool hasSpokenName(QWidget* widget) {
  const QList<QLabel*> labels = widget->window()->findChildren<QLabel*>();
  return !widget->accessibleName().isEmpty() ||
         std::any_of(labels.begin(), labels.end(), [&](const QLabel* label) { return label->buddy() == widget; }) ||
         (widget->inherits("QAbstractButton") && !widget->property("text").toString().isEmpty());
}

void expectNamedAndReachedByTab(QWidget& window) {
  std::vector<QWidget*> controls;
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    if (widget->isVisible() && widget->isEnabled() && widget->window() == &window && widget->focusProxy() == nullptr &&
        (widget->focusPolicy() & Qt::TabFocus) != 0) {
      controls.push_back(widget);
    }
  }
  ASSERT_FALSE(controls.empty());
  controls.front()->setFocus();
  QSet<QWidget*> reached;
  // Each link in a text takes a press too.
  for (std::size_t step = 0; step < 2 * controls.size(); ++step) {
    reached << window.focusWidget();
    QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
  }
  for (QWidget* control : controls) {
    const std::string what = std::string(control->metaObject()->className()) + " '" +
                             (control->accessibleName() + control->property("text").toString()).toStdString() + "'";
    EXPECT_TRUE(hasSpokenName(control)) << what;
    // Tab stops at one button of a group, and the arrows reach the others.
    const auto* button = qobject_cast<QAbstractButton*>(control);
    EXPECT_TRUE(reached.contains(control) || (button != nullptr && button->group() != nullptr)) << what;
  }
}

TEST_F(WindowTest, EveryPaneFitsASmallScreenAndItsControlsHaveNamesAndTabStops) {
  expectNamedAndReachedByTab(window_);
  std::filesystem::create_directory(folder_ / "sum");
  folder_.write("sum/sum.att", test::sumTrace().build());
  folder_.write("sum/sum.co", test::readFile(test::sourcePath("tests/fixtures/code/sum.co")));
  const auto trace =
      folder_.write("frame.rgp", test::buildProfile(test::simulateFrame({}).profile, test::Container::kLegacy));
  QSet<QString> filled;
  for (const auto& file : {test::sourcePath("tests/fixtures/scenes/scene-isa.rscap"),
                           sample("wave-shader-loop-races.rscap"), trace, folder_ / "sum"}) {
    open(file);
    for (const PaneType& pane : paneTypes()) {
      if (pane.lackIn(document().snapshot()) == nullptr) {
        SCOPED_TRACE(file.filename().string() + ", " + pane.id);
        filled << pane.id;
        open(file, pane.id);
        EXPECT_EQ(window_.minimumSizeHint().expandedTo({850, 480}), QSize(850, 480));
        expectNamedAndReachedByTab(window_);
      }
    }
    press(Qt::Key_W, Qt::ControlModifier);
  }
  EXPECT_EQ(filled.size(), std::ssize(paneTypes()));
}

TEST_F(WindowTest, EveryDialogsControlsHaveNamesAndTabStops) {
  open(scene());
  for (const QKeyCombination keys : {Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::Key_Comma, Qt::CTRL | Qt::Key_J,
                                     Qt::CTRL | Qt::Key_R, QKeyCombination(Qt::Key_F1), Qt::SHIFT | Qt::Key_F1}) {
    SCOPED_TRACE(QKeySequence(keys).toString().toStdString());
    window_.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window_));
    press(keys.key(), keys.keyboardModifiers());
    ASSERT_TRUE(QTest::qWaitFor([&] { return QApplication::activeWindow() != &window_; }));
    QWidget* const dialog = QApplication::activeWindow();
    ASSERT_NE(dialog, nullptr);
    expectNamedAndReachedByTab(*dialog);
    dialog->close();
  }
}

}  // namespace
}  // namespace rollscope::ui
