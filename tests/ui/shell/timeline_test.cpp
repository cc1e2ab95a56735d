#include <QContextMenuEvent>
#include <QInputDialog>
#include <QMenu>

#include "tests/support/measured_frames.h"
#include "tests/ui/shell/window_fixture.h"
#include "tests/ui/table_text.h"
#include "ui/panes/rainbow/rainbow_pane.h"
#include "ui/shell/frame_strip.h"

namespace rollscope::ui {
namespace {

class TimelineTest : public WindowTest {
 protected:
  TimelineTest() { open(scene(), "timeline"); }

  TimelineView& view() const { return find<TimelineView>("Context timeline"); }
  const RainbowTracks& tracks() const { return *find<RainbowPane>("Timeline").tracks(); }
  TimeRange visible() const { return view().axis().visible(); }
  TimeRange rangeOf(EventIndex event) const { return tracks().itemOf(event).value_or(TrackItem{}).range; }
  EventIndex firstOfFrame(std::size_t frame) const {
    return document().snapshot().whole_report->frames[frame].first_event;
  }
  const IntervalTrack& lane(const QString& title) const {
    const Tracks& all = view().tracks();
    return dynamic_cast<const IntervalTrack&>(
        **std::find_if(all.begin(), all.end(), [&](const auto& track) { return track->title == title; }));
  }
  QPoint pointAt(const Track& track, Time time, int row = 0) const {
    return view().position({&track, row, time}).value_or(QPointF(-1, -1)).toPoint();
  }
  std::size_t litDraws() const {
    std::size_t lit = 0;
    for (const auto& track : view().tracks()) {
      lit += track->title.startsWith("Context ") ? lane(track->title).lit().total(view().axis().extent()).count : 0;
    }
    return lit;
  }
  void search(const QString& text) const {
    press(Qt::Key_F, Qt::ControlModifier);
    type(text);
  }
  void choose(QPoint point, const QString& start_of_text) const {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, point);
    QCoreApplication::sendEvent(&view(), &event);
    auto* menu = view().findChild<QMenu*>({}, Qt::FindDirectChildrenOnly);
    for (QAction* action : menu->findChildren<QAction*>()) {
      if (action->text().remove('&').startsWith(start_of_text)) {
        action->trigger();
      }
    }
    menu->close();
    finishJobs();
  }
};

TEST_F(TimelineTest, SearchTakesAFilterAndLightsAndListsItsMatches) {
  EXPECT_EQ(litDraws(), 740U);
  search("label ~ glass frame = 1 kind = draw");
  EXPECT_EQ(find<QAbstractButton>("List the matches").text(), "300 matches");
  EXPECT_EQ(litDraws(), 300U);
  press(Qt::Key_Down);
  auto& list = find<TableGrid>("Matches");
  ASSERT_EQ(list.model()->rowCount(), 300);
  list.setCurrentIndex(list.model()->index(5, 0));
  EXPECT_EQ(document().selection().event, document().marks().matches()->at(5));
}

TEST_F(TimelineTest, SearchTakesANumberAndSaysWhatIsWrongWithAFilter) {
  search("#12");
  press(Qt::Key_Return);
  EXPECT_EQ(document().selection().event, 12U);
  search("stall > soon");
  EXPECT_THAT(find("List the matches").toolTip().toStdString(), HasSubstr("needs a time"));
  EXPECT_EQ(litDraws(), 740U);
}

TEST_F(TimelineTest, KeysStepInSubmissionOrderWithTheNeighboursInView) {
  const EventIndex first = firstOfFrame(1);
  document().select({.event = first + 100});
  for (EventIndex event = first + 101; event < first + 140; ++event) {
    press(Qt::Key_Period);
    ASSERT_EQ(document().selection().event, event);
    EXPECT_LE(visible().begin, rangeOf(event - 2).begin);
    EXPECT_GE(visible().end, rangeOf(event + 2).end);
  }
  press(Qt::Key_Comma);
  EXPECT_EQ(document().selection().event, first + 138);
}

TEST_F(TimelineTest, AnotherFrameKeepsTheZoomAndThePlace) {
  const Time start = tracks().rainbow()->frameRange(1).begin;
  const TimeRange zoomed{start + 1000, start + 2000};
  view().axis().setVisible(zoomed);
  press(Qt::Key_BracketRight);
  const Time next = tracks().rainbow()->frameRange(2).begin;
  EXPECT_EQ(visible(), (TimeRange{next + 1000, next + 2000}));
  press(Qt::Key_J, Qt::ControlModifier);
  auto* dialog = window_.findChild<QInputDialog*>();
  dialog->setIntValue(1);
  dialog->accept();
  finishJobs();
  EXPECT_EQ(visible(), zoomed);
}

TEST_F(TimelineTest, TimeStartsWithTheFrameOnTheRulerInDetailsAndInTables) {
  const TimeAxis& axis = view().axis();
  EXPECT_THAT(axis.map()->ruler({visible(), 800}, axis.format(), 80).at(0).label, testing::StartsWith("0"));
  document().select({.event = firstOfFrame(2)});
  EXPECT_THAT(details(), HasSubstr("Start\n0 ns"));
  search("start = 0");
  EXPECT_THAT(*document().marks().matches(), testing::IsSupersetOf({firstOfFrame(1), firstOfFrame(2)}));
  search("start_ns = 0");
  EXPECT_THAT(*document().marks().matches(), testing::Each(testing::Lt(firstOfFrame(1))));
}

TEST_F(TimelineTest, BookmarksAreFlaggedAndWalked) {
  for (const EventIndex event : {7, 300}) {
    document().select({.event = event});
    press(Qt::Key_B, Qt::ControlModifier);
  }
  EXPECT_THAT(view().flags(), testing::ElementsAre(rangeOf(7).begin, rangeOf(300).begin));
  press(Qt::Key_F2);
  EXPECT_EQ(document().selection().event, 7U);
  press(Qt::Key_B, Qt::ControlModifier);
  EXPECT_EQ(view().flags().size(), 1U);
}

TEST_F(TimelineTest, LanesHideAndMoveAndStaySoInAnotherColouring) {
  const auto y = [this](const QString& title) { return pointAt(lane(title), visible().begin).y(); };
  choose({20, y("Context 3")}, "Hide the lane");
  const QPoint from(20, y("Stalls"));
  const QPoint to(20, y("Context 4"));
  QTest::mousePress(&view(), Qt::LeftButton, {}, from);
  QTest::mouseMove(&view(), to);
  QTest::mouseRelease(&view(), Qt::LeftButton, {}, to);
  press(Qt::Key_C);
  EXPECT_EQ(y("Context 3"), -1);
  EXPECT_GT(y("Stalls"), y("Context 4"));
  view().setHighlights({lane("Stalls").item(0, 0)});
  press(Qt::Key_Up, Qt::ControlModifier);
  EXPECT_LT(y("Stalls"), y("Context 4"));
  choose({20, 5}, "Show all");
  EXPECT_GT(y("Context 3"), 0);
}

TEST_F(TimelineTest, ARangeBecomesTheScopeAndTheLanesCountWhatTheReportDoes) {
  const EventIndex first = firstOfFrame(1);
  view().axis().setMarked(TimeRange{rangeOf(first + 100).middle(), rangeOf(first + 199).middle()});
  press(Qt::Key_Return);
  ASSERT_TRUE(document().scope().time_ns);
  EXPECT_EQ(litDraws(), document().report().counts.draws);
  EXPECT_NEAR(litDraws(), 100, 1);
  const std::uint64_t stalls = document().report().starvation.value_or(Starvation{}).light.stalls;
  EXPECT_EQ(tracks().totalsIn(view().axis().extent()).stalls.count, stalls);
  EXPECT_EQ(lane("Stalls").subtitle, countText(stalls) + " in the scope");
}

TEST_F(TimelineTest, AFrameALabelAndAPipelineEachBecomeTheScope) {
  auto& strip = find<FrameStrip>("Frames");
  QTest::mouseDClick(&strip, Qt::LeftButton, {}, strip.pointOf(2));
  finishJobs();
  EXPECT_EQ(document().scope().text(), "frame 2");
  EXPECT_EQ(visible(), tracks().rainbow()->frameRange(2));
  EXPECT_EQ(litDraws(), 100U);
  click(view(), pointAt(lane("Labels"), rangeOf(firstOfFrame(2) + 10).begin, lane("Labels").rowCount() - 1));
  press(Qt::Key_Return);
  EXPECT_EQ(litDraws(), 50U);
  const TrackItem draw = tracks().itemOf(firstOfFrame(2) + 10).value_or(TrackItem{});
  choose(pointAt(*draw.track, draw.range.middle()), "Only pipeline");
  EXPECT_TRUE(document().scope().pipeline);
  EXPECT_EQ(litDraws(), document().report().counts.draws);
}

TEST_F(WindowTest, DrawsThatAnyGpuMeasuredAreOnTheTimelineAndNotUnderCompute) {
  const test::MeasuredFrames frames{.scripts = {"SDDD"}};
  const auto path =
      folder_.write("draws.rscap", test::nativeFile([&](rscap::RecordSink& sink) { frames.write(sink); }));
  open(path, "timeline");
  document().select({.event = 1});
  finishJobs();
  const auto& view = find<TimelineView>("Measured timeline");
  ASSERT_EQ(view.highlights().size(), 1U);
  EXPECT_EQ(view.highlights()[0].track->title, "Draws");
  open(path, "compute");
  EXPECT_THAT(textIn(window_), HasSubstr("No dispatches"));
}

TEST_F(WindowTest, TheOverviewOfMeasuredDrawsSkipsTheWarmUpAndClaimsNoCheckOfKernels) {
  const auto write = [](rscap::RecordSink& sink) {
    const test::MeasuredFrames frames;
    frames.write(sink);
    std::int64_t now_ns = 1'000'000;
    std::uint32_t frame = 0;
    for (const std::uint32_t draws : {9, 2, 3}) {
      rscap::Batch batch{.frame = frame++};
      for (const char step : 'S' + std::string(draws, 'D')) {
        frames.addStep(step, now_ns, batch);
      }
      for (const auto& [first, end] : {std::pair(0U, 1U), std::pair(1U, draws)}) {
        rscap::Range& pass = batch.ranges.emplace_back();
        pass.kind = rscap::RangeKind::kRenderPass;
        pass.first_command = first;
        pass.end_command = end;
      }
      sink.add(std::move(batch));
    }
  };
  open(folder_.write("passes.rscap", test::nativeFile(write)));
  EXPECT_THAT(textIn(window_), HasSubstr("Frame 2 by pass"));
  EXPECT_THAT(textIn(find("Verdict")), Not(HasSubstr("race")));
  open(folder_ / "passes.rscap", "passes");
  EXPECT_EQ(find<TableGrid>("Render passes").table().rowCount(), 6);
  EXPECT_THROW(find("Parts of the pass"), std::runtime_error);
}

}  // namespace
}  // namespace rollscope::ui
