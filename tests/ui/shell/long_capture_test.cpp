#include <QComboBox>
#include <QWheelEvent>
#include <tuple>

#include "core/load/pager.h"
#include "core/output/export_formats.h"
#include "tests/support/measured_frames.h"
#include "tests/ui/shell/window_fixture.h"
#include "ui/document/snapshots.h"
#include "ui/shell/frame_strip.h"

namespace rollscope::ui {
namespace {

// 120 frames of 20 draws and a barrier, but for one of 200 draws.
class LongCaptureTest : public WindowTest {
 protected:
  static constexpr std::uint32_t kSpike = 90;

  LongCaptureTest() {
    std::vector<std::uint32_t> draws(120, 20);
    draws[kSpike] = 200;
    path_ = pathToQString(folder_.write("long.rscap", test::SyntheticScene::bytes(draws)));
  }

  void openPaged(const QString& pane) {
    window_.open({.paths = {path_}, .memory_bytes = 400'000}).showPane(paneIndex(pane));
    finishJobs();
    ASSERT_TRUE(document().snapshot().pager);
  }

  void goTo(Selection selection) const {
    document().select(std::move(selection));
    finishJobs();
  }

  static std::string eventsCsv(const Snapshot& snapshot) {
    std::string text;
    EXPECT_TRUE(writeExport({"csv", "events", {}}, partsOf(snapshot, [](double /*done*/) { return true; }),
                            [&](std::string_view piece) { text += piece; }));
    return text;
  }

  QString path_;
};

TEST_F(LongCaptureTest, PagingChangesNoFigure) {
  open(toPath(path_), "timeline");
  Document& whole = document();
  goTo({.event = 1005});
  const std::string expected = details();
  openPaged("timeline");
  EXPECT_EQ(document().currentFrameNumber(), kSpike);
  EXPECT_FALSE(isInMemory(document().snapshot(), {50, 50}));
  goTo({.event = 1005});
  EXPECT_LT(document().capture().blocks.size(), 12U);
  EXPECT_EQ(details(), expected);
  EXPECT_EQ(eventsCsv(document().snapshot()), eventsCsv(whole.snapshot()));
  for (const Scope& scope : {Scope{.frames = Scope::Frames{3, 9}}, Scope{.label = "Scene / Opaque"}}) {
    whole.setScope(scope);
    document().setScope(scope);
    finishJobs();
    EXPECT_EQ(document().snapshot().scope, scope);
    EXPECT_EQ(document().report().counts.rolls, whole.report().counts.rolls);
    EXPECT_EQ(document().report().frames.back().light, whole.report().frames.back().light);
  }
}

TEST_F(LongCaptureTest, EveryPaneFollowsToAFrameThatWasNotInMemory) {
  openPaged("overview");
  for (std::size_t pane = 0; pane < paneTypes().size(); ++pane) {
    window_.currentPage()->showPane(static_cast<int>(pane));
    for (const EventIndex event : {7, 2500}) {
      goTo({.event = event});
      EXPECT_EQ(document().selection().event, event) << paneTypes()[pane].id;
      EXPECT_FALSE(window_.grab().isNull());
    }
  }
}

TEST_F(LongCaptureTest, SearchCoversAllFramesAndATableOffersThem) {
  openPaged("events");
  press(Qt::Key_F, Qt::ControlModifier);
  type("glass");
  EXPECT_EQ(document().marks().matches()->size(), 1290U);
  EXPECT_THAT(textIn(window_), HasSubstr("covers only frames"));
  document().holdScope();
  finishJobs();
  EXPECT_EQ(document().capture().blocks.size(), 120U);
  EXPECT_THAT(textIn(window_), Not(HasSubstr("covers only")));
}

TEST_F(LongCaptureTest, AFileThatIsCutShortKeepsWhatIsInMemory) {
  std::filesystem::resize_file(toPath(path_), 32 << 20);  // a small file would be copied, and not mapped
  openPaged("timeline");
  QString reason;
  QObject::connect(&document(), &Document::scopeRefused, [&](const QString& text) { reason = text; });
  std::filesystem::resize_file(toPath(path_), 100);
  goTo({.frame = 40});
  EXPECT_THAT(reason.toStdString(), HasSubstr("the file has changed"));
  EXPECT_EQ(document().currentFrameNumber(), kSpike);
}

TEST_F(LongCaptureTest, TheStripShowsPercentilesAndZooms) {
  openPaged("timeline");
  auto& figures = find<QComboBox>("Figure of the frames");
  EXPECT_EQ(figures.currentText(), "Modelled loss");
  QTest::keyClick(&figures, Qt::Key_End);
  EXPECT_EQ(figures.currentText(), "Events");
  EXPECT_THAT(textIn(window_), HasSubstr("median 21\n95%: 21, 99%: 21"));

  auto& strip = find<FrameStrip>("Frames");
  const QPoint spike = strip.pointOf(kSpike);
  QWheelEvent wheel(spike, strip.mapToGlobal(spike), {}, {0, 1200}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&strip, &wheel);
  EXPECT_NEAR(strip.pointOf(kSpike).x(), spike.x(), 40);
  EXPECT_FALSE(strip.rect().contains(strip.pointOf(10)));
  click(strip, strip.pointOf(kSpike - 1));
  EXPECT_EQ(document().currentFrameNumber(), kSpike - 1);
  goTo({.frame = 10});
  EXPECT_TRUE(strip.rect().contains(strip.pointOf(10)));
}

TEST_F(LongCaptureTest, AnOutlierSaysHowItDiffersFromTheMedianFrame) {
  openPaged("timeline");
  goTo({.frame = kSpike});
  EXPECT_THAT(details(), HasSubstr("Events: 21 → 201"));
  EXPECT_THAT(details(), HasSubstr("Rolls by label"));
  goTo({.frame = kSpike - 1});
  EXPECT_THAT(details(), Not(HasSubstr("outlier")));
}

TEST_F(WindowTest, AMeasuredOutlierNamesTheKernelThatTookTheTime) {
  const test::MeasuredFrames frames{.scripts = {"Sab", "Sab", "Sab", "Sabbb", "Sab", "Sab"}};
  open(folder_.write("spike.rscap", test::nativeFile([&](rscap::RecordSink& sink) { frames.write(sink); })), "events");
  document().select({.frame = 3});
  finishJobs();
  EXPECT_THAT(details(), HasSubstr("An outlier in measured time"));
  EXPECT_THAT(details(), testing::ContainsRegex("Time by kernel\nb: 3[.0]* µs → 9[.0]* µs"));
}

TEST(FrameTrendTest, PercentilesAreByNearestRankAndLeaveOutUntimedFrames) {
  Report report;
  report.frames.resize(300);
  for (std::int64_t ns = 1; ns <= 200; ++ns) {
    report.frames[300 - ns].measured_ns = ns;
  }
  const FrameTrend trend =
      trendOf(report.frames, FrameFigure::kMeasured, rollscope::Run::kLight).value_or(FrameTrend{});
  EXPECT_EQ(std::tuple(trend.frames, trend.median, trend.p95, trend.p99), std::tuple(200U, 100, 190, 198));
  EXPECT_EQ(trend.median_frame, 200U);
  EXPECT_FALSE(trendBrokenBy(report, 100, rollscope::Run::kLight));
  report.frames[100].measured_ns = 451;
  EXPECT_TRUE(trendBrokenBy(report, 100, rollscope::Run::kLight));
}

}  // namespace
}  // namespace rollscope::ui
