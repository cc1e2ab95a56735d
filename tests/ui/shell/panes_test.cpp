#include <QAbstractItemModelTester>
#include <QLineEdit>

#include "tests/ui/shell/window_fixture.h"
#include "tests/ui/table_text.h"
#include "ui/panes/rainbow/rainbow_pane.h"
#include "ui/shell/frame_strip.h"

namespace rollscope::ui {
namespace {

class TimelinePaneTest : public WindowTest {
 protected:
  RainbowPane& pane() const { return find<RainbowPane>("Timeline"); }
  TimelineView& view() const { return pane().view(); }
  QPoint middleOf(const TrackItem& item) const {
    return view().position({item.track, item.row, item.range.middle()}).value_or(QPointF()).toPoint();
  }
};

TEST_F(WindowTest, TheStarvedListingShowsItsBannerAndTheOthersSayWhyTheyAreFine) {
  open(sample("example-starved.gfx9.txt"));
  EXPECT_THAT(textIn(find("Verdict")), HasSubstr("Context starvation"));
  open(sample("example-harmless.gfx9.txt"));
  EXPECT_THAT(textIn(find("Verdict")), HasSubstr("the GPU stays busy"));
  open(sample("example-batched.gfx9.txt"));
  EXPECT_THAT(textIn(find("Verdict")), HasSubstr("never stall"));
}

TEST_F(WindowTest, RedundantRollsAndTheirCauseAreOnTheFirstScreen) {
  open(sample("supertuxkart-zink.gfx11.pm4.zst"));
  const QWidget& findings = find("Most worth doing");
  EXPECT_THAT(textIn(findings), HasSubstr("190 of 220 rolls are redundant"));
  EXPECT_EQ(toQString(textIn(findings)).count("rolls are redundant"), 1);
  EXPECT_THAT(textIn(findings), HasSubstr("depth bias"));
  EXPECT_EQ(findings.visibleRegion().boundingRect(), findings.rect());
}

TEST_F(WindowTest, TheReportsSectionsAreShownAndItsRulesByTitle) {
  open(sample("wave-barriers.rscap"));
  EXPECT_THAT(shownIn(find<TableGrid>("Time by pipeline")),
              HasSubstr(document().capture().names.pipelineName(1) + '|'));
  const std::string rules = shownIn(find<TableGrid>("What was checked"));
  for (const RuleStatus& status : document().report().rules) {
    EXPECT_THAT(rules,
                HasSubstr(std::string(status.rule->title) + '|' + std::string(coverageName(status.coverage)) + '|'));
  }
  EXPECT_THAT(rules, testing::AllOf(HasSubstr("|no|unknown|"), HasSubstr("|yes|no|")));
  open(sample("wave-barriers.rscap"), "system");
  EXPECT_THAT(textIn(window_), HasSubstr("Dispatches checked for missing barriers"));
}

TEST_F(TimelinePaneTest, AFindingLeadsToItsEventAndOneStepLeadsBack) {
  open(sample("openarena-heavy-zink.gfx10.3.pm4.zst"));
  click("Show: Risk of context starvation");
  ASSERT_EQ(paneInFront(), "timeline");
  EXPECT_EQ(document().selection().event, document().report().find("starvation-risk")->events.at(0));
  EXPECT_TRUE(view().axis().visible().contains(view().highlights().at(0).range.begin));
  EXPECT_LT(view().axis().visible().length(), view().axis().extent().length() / 10);
  EXPECT_THAT(details(), HasSubstr("Risk of context starvation"));

  press(Qt::Key_Left, Qt::AltModifier);
  EXPECT_EQ(paneInFront(), "overview");
  EXPECT_FALSE(document().selection().event);
  press(Qt::Key_Right, Qt::AltModifier);
  EXPECT_EQ(paneInFront(), "timeline");
  EXPECT_TRUE(document().selection().event);
}

TEST_F(TimelinePaneTest, AClickOnAStallPointsAtItsBlocker) {
  open(sample("example-starved.gfx9.txt"), "timeline");
  const TrackItem stall = pane().tracks()->stalls().item(0, 0);
  view().axis().zoomTo({0, 10'000});
  click(view(), middleOf(stall));

  // The eighth context waits for the bank of the first.
  EXPECT_EQ(document().selection().event, 7U);
  ASSERT_EQ(view().links().size(), 1U);
  EXPECT_EQ(view().links()[0].to.track->title, "Context 1");
  EXPECT_THAT(details(), HasSubstr("CULL_BACK: 0 → 1"));
  press(Qt::Key_B);
  EXPECT_EQ(document().selection().event, 0U);
}

TEST_F(TimelinePaneTest, KeysWalkTheStallsAndWrapAround) {
  open(sample("example-starved.gfx9.txt"), "timeline");
  press(Qt::Key_N);
  press(Qt::Key_N);
  EXPECT_EQ(document().selection().event, 8U);
  press(Qt::Key_N, Qt::ShiftModifier);
  press(Qt::Key_N, Qt::ShiftModifier);
  EXPECT_EQ(document().selection().event, 999U);
  EXPECT_TRUE(view().axis().visible().contains(view().highlights().at(0).range.begin));
}

TEST_F(TimelinePaneTest, TheHeavyRunIsShownAndNamedWhenChosen) {
  open(sample("supertuxkart-zink.gfx11.pm4.zst"), "timeline");
  const Starvation starvation = document().report().starvation.value_or(Starvation{});
  EXPECT_EQ(view().axis().extent().length(), starvation.light.total_cycles);
  click("Heavy run");
  EXPECT_EQ(view().axis().extent().length(), starvation.heavy.total_cycles);
  EXPECT_THAT(details(), HasSubstr("heavy run"));
}

TEST_F(TimelinePaneTest, ColouringByRollMarksARedundantOneAndKeepsTheView) {
  open(folder_.write("two.txt",
                     "SET_CONTEXT_REG DB_DEPTH_CONTROL=1\nDRAW_INDEX_AUTO cycles=5000\n"
                     "SET_CONTEXT_REG DB_DEPTH_CONTROL=1\nDRAW_INDEX_AUTO cycles=5000\n"),
       "timeline");
  press(Qt::Key_W);
  const TimeRange zoomed = view().axis().visible();
  const auto color_of_second_draw = [&] {
    return view().grab().toImage().pixelColor(middleOf(pane().tracks()->itemOf(1).value_or(TrackItem{})));
  };
  EXPECT_EQ(color_of_second_draw(), theme().context(2));
  press(Qt::Key_C);
  EXPECT_EQ(color_of_second_draw(), classColor(ColorBy::kRoll, EventClasses::kRedundantRoll));
  press(Qt::Key_C);
  EXPECT_EQ(color_of_second_draw(), classColor(ColorBy::kCause, 1));
  EXPECT_EQ(view().axis().visible(), zoomed);
}

TEST_F(TimelinePaneTest, ItOpensOnTheWorstFrameAndFollowsTheFrameStrip) {
  open(scene(), "timeline");
  const Rainbow& rainbow = *pane().tracks()->rainbow();
  EXPECT_EQ(view().axis().visible(), rainbow.frameRange(1));
  auto& strip = find<FrameStrip>("Frames");
  click(strip, strip.pointOf(2));
  EXPECT_EQ(view().axis().visible(), rainbow.frameRange(2));
  press(Qt::Key_BracketRight);
  EXPECT_EQ(document().currentFrame(), 2U);
  press(Qt::Key_G, Qt::ControlModifier);
  EXPECT_EQ(view().axis().visible(), rainbow.frameRange(1));
}

TEST_F(WindowTest, DetailsNameTheCallsBehindARollAndKeepALabelAsText) {
  open(scene(), "timeline");
  press(Qt::Key_F, Qt::ControlModifier);
  type("glass");
  press(Qt::Key_Return);
  EXPECT_THAT(find<QAbstractButton>("List the matches").text().toStdString(), HasSubstr("of 370"));
  EXPECT_THAT(details(), HasSubstr(test::kMarkupLabel));
  press(Qt::Key_F, Qt::ControlModifier);
  type("setcull");
  press(Qt::Key_Return);
  EXPECT_THAT(details(), HasSubstr("vkCmdSetCullMode"));
}

TEST_F(WindowTest, RollsPreselectsTheWorstCauseAndListsItsDraws) {
  open(sample("supertuxkart-zink.gfx11.pm4.zst"), "rolls");
  auto& table = find<TableGrid>("Draws behind the cause");
  EXPECT_EQ(find<TableGrid>("Causes of rolls").currentIndex().data().toString(), "depth bias is set again, unchanged");
  click("State");
  EXPECT_EQ(find<TableGrid>("Causes of rolls").currentIndex().data().toString(), "depthBias");
  const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  click("Wholly redundant");
  EXPECT_EQ(table.model()->rowCount(), 190);

  click(*table.viewport(), table.visualRect(table.model()->index(0, 0)).center());
  EXPECT_THAT(details(), HasSubstr("PA_SU_POLY_OFFSET_CLAMP"));
  EXPECT_THAT(copiedFrom(table), HasSubstr(",redundant: depth bias,"));
  press(Qt::Key_Return);
  EXPECT_EQ(paneInFront(), "timeline");
}

TEST_F(WindowTest, TheRollsFilterMatchesRegistersAndSaysWhenNothingDoes) {
  open(scene(), "rolls");
  click("State");
  find<QLineEdit>("Filter: Causes of rolls").setFocus();
  type("db_depth");
  EXPECT_EQ(find<TableGrid>("Causes of rolls").currentIndex().data().toString(), "depthCompareOp");
  type("zzz");
  EXPECT_THAT(textIn(window_), HasSubstr("Nothing matches"));
}

TEST_F(WindowTest, SortingTheRollsKeepsTheSelectedDraw) {
  open(sample("example-starved.gfx9.txt"), "rolls");
  click("State");
  auto& table = find<TableGrid>("Draws behind the cause");
  document().select({.event = 20});
  table.sortByColumn(0, Qt::DescendingOrder);
  finishJobs();
  EXPECT_EQ(shownIn(table, 0, "index"), "999");
  EXPECT_THAT(copiedFrom(table), HasSubstr("\n20,"));
}

TEST_F(WindowTest, EscLeavesTheSearchFieldAndF3DoesNotGoBackToIt) {
  open(scene(), "timeline");
  press(Qt::Key_F, Qt::ControlModifier);
  type("glass");
  press(Qt::Key_Return);
  EXPECT_TRUE(find("Search events").hasFocus());
  const std::optional<EventIndex> first = document().selection().event;
  press(Qt::Key_Escape);
  press(Qt::Key_F3);
  EXPECT_GT(document().selection().event, first);
  EXPECT_TRUE(find("Context timeline").hasFocus());
}

TEST_F(WindowTest, ATraceWithNoSubmissionsOpensOnItsWavesAndSaysWhyComputeIsEmpty) {
  REQUIRE_CORPUS();
  open(test::corpusPath("sqtt/gfx1100/gemm_se0.att"));
  click("Open the timeline");
  EXPECT_EQ(paneInFront(), "waves");
  open(test::corpusPath("sqtt/gfx1100/gemm_se0.att"), "compute");
  EXPECT_THAT(textIn(window_), HasSubstr("No submissions"));
}

TEST_F(WindowTest, ANarrowWindowShrinksTheDetailsBeforeThePanesControls) {
  open(sample("example-starved.gfx9.txt"), "timeline");
  window_.resize(853, 480);
  finishJobs();
  EXPECT_GE(find("Timeline").width(), find("Timeline").minimumSizeHint().width());
}

}  // namespace
}  // namespace rollscope::ui
