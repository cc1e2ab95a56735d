#include "ui/panes/waves/waves_pane.h"

#include <gmock/gmock.h>
#include <qtestkeyboard.h>
#include <qtestmouse.h>

#include <QLabel>

#include "tests/support/files.h"
#include "tests/support/trace/synthetic_frame.h"
#include "ui/panes/overview/system_pane.h"

namespace rollscope::ui {
namespace {

using testing::HasSubstr;

class SyntheticWavesPane : public testing::Test {
 protected:
  template <typename View>
  void open(const std::string& bytes) {
    document = std::make_unique<Document>(Source{{pathToQString(folder.write("trace", bytes))}});
    pane = std::make_unique<View>(*document);
    pane->resize(1200, 900);
    pane->show();
    finishJobs();
  }

  static std::string frame(const test::FrameSpec& spec = {.draws = 6, .draw_cycles = 2000}) {
    return test::buildProfile(test::simulateFrame(spec).profile, test::Container::kLegacy);
  }

  TimelineView& view() const { return *pane->findChild<TimelineView*>(); }

  // The last track with this title.
  const Track* track(const QString& title) const {
    const Track* found = nullptr;
    for (const auto& each : view().tracks()) {
      found = each->title == title ? each.get() : found;
    }
    return found;
  }

  void click(const QString& title, Time time) {
    QTest::mouseClick(&view(), Qt::LeftButton, {},
                      view().position({track(title), 0, time}).value_or(QPointF()).toPoint());
    finishJobs();
  }

  QColor colorAt(const QString& title, Time time) const {
    return view().grab().toImage().pixelColor(view().position({track(title), 0, time}).value_or(QPointF()).toPoint());
  }

  std::string visibleText() const {
    QString text;
    for (const QLabel* label : pane->findChildren<QLabel*>()) {
      text += label->isVisible() ? label->text() + '\n' : QString();
    }
    return text.toStdString();
  }

  test::TempFolder folder;
  std::unique_ptr<Document> document;
  std::unique_ptr<Pane> pane;
};

TEST_F(SyntheticWavesPane, ClicksLeadFromAnEventAndAUnitDownToOneWave) {
  open<WavesPane>(frame());
  click("Graphics pipe", 5000);
  EXPECT_EQ(document->selection().event, 2U);
  EXPECT_EQ(track("Engine 1, WGP 0.0"), nullptr);
  click("WGP 0.0", 5000);
  ASSERT_NE(track("Engine 1, WGP 0.0"), nullptr);
  click("SIMD 1", 7000);
  const std::string details = document->selection().details().html().toStdString();
  EXPECT_THAT(details, testing::AllOf(HasSubstr("Pixel wave"), HasSubstr("#3"), HasSubstr("Engine 1"),
                                      HasSubstr("SIMD 1, slot 0"), HasSubstr("2,000")));
}

TEST_F(SyntheticWavesPane, ColoursFollowTheChoice) {
  open<WavesPane>(frame());
  EXPECT_EQ(colorAt("Occupancy", 1000), colorAt("Occupancy", 5000));
  for (int press = 0; press < 3; ++press) {
    QTest::keyClick(&view(), Qt::Key_C);
  }
  finishJobs();
  EXPECT_EQ(colorAt("Occupancy", 1000), theme().context(1));
  EXPECT_EQ(colorAt("Occupancy", 5000), theme().context(3));
  EXPECT_EQ(colorAt("SIMD 0", 5000), theme().context(3));
}

TEST_F(SyntheticWavesPane, AnEventSelectedElsewhereIsHighlighted) {
  open<WavesPane>(frame());
  document->select({.event = 4});
  ASSERT_EQ(view().highlights().size(), 1);
  EXPECT_EQ(view().highlights()[0].id, 4);
}

TEST_F(SyntheticWavesPane, TheSystemPaneShowsTheDeviceAndTheChecks) {
  open<SystemPane>(frame({.mistags_writes = true}));
  EXPECT_THAT(visibleText(),
              testing::AllOf(HasSubstr("GDDR6"), HasSubstr("Vulkan 1.3"), HasSubstr("fails at 199 of 199 draws")));
}

}  // namespace
}  // namespace rollscope::ui
