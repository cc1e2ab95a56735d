#include "ui/panes/waves/waves_pane.h"

#include <gmock/gmock.h>
#include <qtestkeyboard.h>
#include <qtestmouse.h>

#include <QCheckBox>
#include <QLabel>

#include "core/analysis/waves/event_waves.h"
#include "tests/support/files.h"
#include "tests/support/trace/synthetic_frame.h"
#include "ui/panes/overview/system_pane.h"
#include "ui/panes/waves/wave_text.h"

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

  // The most vivid, from the middle of the track down to where a low graph lies.
  QColor colorAt(const QString& title, Time time) const {
    const QImage image = view().grab().toImage();
    const QPoint middle = view().position({track(title), 0, time}).value_or(QPointF()).toPoint();
    const int reach = title == "Occupancy" ? (track(title)->height() + track(title)->max_growth) / 2 : 0;
    QColor vivid = image.pixelColor(middle);
    for (int y = middle.y(); y < middle.y() + reach; ++y) {
      const QColor color = image.pixelColor(middle.x(), y);
      vivid = color.saturation() > vivid.saturation() ? color : vivid;
    }
    return vivid;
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

TEST_F(SyntheticWavesPane, LongGapsFoldAndTheRulerStillTellsTheTrueTime) {
  REQUIRE_CORPUS();
  open<WavesPane>(test::readFile(test::corpusPath("rgp/gfx1100_gemm64_3kernels.rgp")));
  const auto& events = document->capture().trace->events;
  const auto share_of_view = [this] {
    const auto& work = dynamic_cast<const IntervalTrack&>(*track("Compute pipe 0")).lanes();
    const TimeRange visible = view().axis().visible();
    return static_cast<double>(work.total(visible).covered) / static_cast<double>(visible.length());
  };
  const timeline::TimeMap map = *view().axis().map();
  EXPECT_EQ(map.foldsIn(map.extent()).size(), 2U);
  EXPECT_GT(share_of_view(), 0.7);
  EXPECT_EQ(map.realAt(map.placeOf(events[2].work.begin)), events[2].work.begin);
  document->select({.event = 2});
  EXPECT_EQ(view().highlights().at(0).range.length(), events[2].work.length());
  pane->findChild<QCheckBox*>()->click();
  finishJobs();
  EXPECT_LT(share_of_view(), 0.01);
}

TEST_F(SyntheticWavesPane, OccupancyIsAShareOfAllSlotsHoweverFewAreTaken) {
  REQUIRE_CORPUS();
  open<WavesPane>(test::readFile(test::corpusPath("rgp/gfx1100_gemm64_3kernels.rgp")));
  const auto occupancy = [&] { return dynamic_cast<const OccupancyTrack*>(&*track("Occupancy")); };
  EXPECT_EQ(occupancy()->limit, 3072);
  EXPECT_EQ(occupancy()->subtitle.toStdString(), "peak 1.0%");
  EXPECT_THAT(occupancy()->limit_label.toStdString(), HasSubstr("32 waves"));
  document->setScope({.time_ns = TimeRange{100'000'000, 200'000'000}});
  finishJobs();
  EXPECT_THAT(occupancy()->limit_label.toStdString(), HasSubstr(" 8 waves"));
  EXPECT_THAT(eventWavesText(document->capture(), 0, {}).html().toStdString(),
              testing::AllOf(HasSubstr("<td>32</td>"), HasSubstr("of 3,072 slots"), HasSubstr("Vector ALU")));
}

TEST_F(SyntheticWavesPane, AnEventsWavesAreCountedAndTimed) {
  open<WavesPane>(frame());
  const ThreadTrace& traced = *document->capture().trace;
  const trace::EventWaves sums = trace::wavesOfEvent(traced, 3, 0);
  EXPECT_EQ(sums.waves, traced.events[3].waves);
  EXPECT_NEAR(sums.mean_cycles.value_or(0), 2000, 100);
  EXPECT_NEAR(sums.mean_running, sums.waves, 0.05 * sums.waves);
}

}  // namespace
}  // namespace rollscope::ui
