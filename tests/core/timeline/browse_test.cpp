#include <gtest/gtest.h>

#include "core/analysis/analyzer.h"
#include "core/analysis/rolls/roll_filter.h"
#include "core/load/load.h"
#include "core/timeline/event_classes.h"
#include "core/timeline/rainbow.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_scene.h"
#include "tests/support/tables.h"

namespace rollscope {
namespace {

using timeline::LaneTotal;
using timeline::Time;

class BrowseTest : public testing::Test {
 protected:
  LaneTotal totalOf(const timeline::LaneStack& lanes) const {
    return lanes.total({rainbow_.extent.begin, rainbow_.extent.end + 1});
  }

  test::TempFolder folder_;
  Capture capture_ = loadCapture(folder_.write("scene.rscap", test::SyntheticScene::bytes({40, 300, 100}))).value();
  Report report_ = analyze(capture_);
  Starvation starvation_ = report_.starvation.value_or(Starvation{});
  CaptureSchedule schedule_ = scheduleCapture(capture_, {}, Run::kLight);
  Rainbow rainbow_ = buildRainbow(capture_, schedule_);
};

TEST_F(BrowseTest, TheLanesHoldWhatTheReportCounts) {
  ASSERT_GT(starvation_.light.stalls, 0U);
  EXPECT_EQ(rainbow_.extent, (timeline::TimeRange{0, starvation_.light.total_cycles}));
  EXPECT_EQ(totalOf(rainbow_.stalls).count, starvation_.light.stalls);
  EXPECT_EQ(totalOf(rainbow_.stalls).covered, starvation_.light.stall_cycles);
  EXPECT_EQ(totalOf(rainbow_.barriers).count, report_.counts.barriers);
  EXPECT_EQ(totalOf(rainbow_.command_buffers).count, 3U);
  for (std::size_t bank = 0; bank < kContextBanks; ++bank) {
    EXPECT_EQ(totalOf(rainbow_.work.at(bank)).count, report_.contexts.value_or(Contexts{}).draws.at(bank));
  }
  for (const FrameSummary& frame : report_.frames) {
    EXPECT_EQ(rainbow_.frameRange(frame.frame).length(), frame.light.total_cycles);
  }
}

TEST_F(BrowseTest, EveryStallHappensAtTheLimitAndItsIdleTimeIsTheModels) {
  EXPECT_EQ(rainbow_.busy_contexts.peak(), 6);
  Time idle = 0;
  for (const auto& block : schedule_.blocks) {
    for (const Stall& stall : block->stalls) {
      ASSERT_EQ(rainbow_.busy_contexts.at(stall.start), 6);
      idle += stall.idle;
    }
  }
  ASSERT_GT(idle, 0);
  EXPECT_EQ(totalOf(rainbow_.starved).covered, idle);
}

TEST_F(BrowseTest, EachContextIsListedUnderTheDrawThatOpenedIt) {
  std::vector<EventIndex> expected;
  for (const auto& block : capture_.blocks) {
    for (std::size_t row = 0; row < block->size(); ++row) {
      if (row == 0 || block->has(row, kRolled)) {
        expected.push_back(block->first_event + row);
      }
    }
  }
  std::vector<EventIndex> listed;
  for (const timeline::LaneStack& bank : rainbow_.contexts) {
    for (const timeline::Lane& lane : bank.rows()) {
      for (std::size_t i = 0; i < lane.size(); ++i) {
        listed.push_back(lane.id(i));
      }
    }
  }
  std::sort(listed.begin(), listed.end());
  EXPECT_EQ(listed, expected);
}

TEST_F(BrowseTest, LabelsNestAndEndWithTheirFrame) {
  ASSERT_EQ(rainbow_.labels.rows().size(), 2U);
  EXPECT_EQ(rainbow_.labels.rows()[0].size(), 3U);
  EXPECT_EQ(rainbow_.labels.rows()[1].size(), 6U);
  EXPECT_EQ(capture_.names.labelPath(rainbow_.labels.rows()[1].id(0)), "Scene / Opaque");
}

TEST_F(BrowseTest, OneFrameAloneLooksAsItDoesAmongTheOthers) {
  const Rainbow alone = buildRainbow(capture_, schedule_, 1);
  EXPECT_EQ(alone.extent, rainbow_.frameRange(1));
  EXPECT_FLOAT_EQ(alone.busy_contexts.summarise(alone.extent).mean,
                  rainbow_.busy_contexts.summarise(alone.extent).mean);
}

TEST_F(BrowseTest, AWhatIfThatReordersDrawsLosesNoWork) {
  const Rainbow sorted = buildRainbow(capture_, scheduleCapture(capture_, {}, Run::kLight, Scenario::kSortByState));
  Time before = 0;
  Time after = 0;
  for (std::size_t bank = 0; bank < kContextBanks; ++bank) {
    before += totalOf(rainbow_.work.at(bank)).covered;
    after += totalOf(sorted.work.at(bank)).covered;
  }
  EXPECT_LT(sorted.extent.end, rainbow_.extent.end);
  EXPECT_EQ(after, before);
}

TEST_F(BrowseTest, TheRollsListedForACauseAreTheOnesItCounts) {
  const auto count = [&](const RollFilter& filter) {
    return rolledDraws(test::sourceOf(capture_), filter).value().rows;
  };
  ASSERT_GE(report_.causes.size(), 2U);
  for (const Cause& cause : report_.causes) {
    const StateMask state = StateMask{1} << cause.state;
    EXPECT_EQ(count({state, RollRole::kInvolved}), cause.rolls);
    EXPECT_EQ(count({state, RollRole::kRedundant}), cause.redundant);
    EXPECT_EQ(count({state, RollRole::kWhollyRedundant}), cause.wholly_redundant);
    EXPECT_EQ(count({state, RollRole::kSoleCause}), cause.sole_cause);
  }
  EXPECT_EQ(count({.label = report_.labels.at(0).id}), report_.labels[0].rolls);
  EXPECT_EQ(count({.pipeline = report_.pipelines.at(0).id}), report_.pipelines[0].rolls);
}

TEST_F(BrowseTest, ClassesFollowTheReport) {
  const auto members = [](const EventClasses& classes, std::uint8_t which) {
    return static_cast<std::uint64_t>(std::count(classes.of_event.begin(), classes.of_event.end(), which));
  };
  EXPECT_EQ(members(classifyEvents(capture_, report_, ColorBy::kRoll), EventClasses::kRedundantRoll),
            report_.counts.redundant_rolls);
  EXPECT_EQ(capture_.eventCount() - members(classifyEvents(capture_, report_, ColorBy::kCause), 0),
            report_.counts.rolls);
  const EventClasses pipelines = classifyEvents(capture_, report_, ColorBy::kPipeline);
  EXPECT_EQ(pipelines.names.at(1), report_.pipelines.at(0).name);
  EXPECT_EQ(members(pipelines, 1), report_.pipelines[0].draws);
}

}  // namespace
}  // namespace rollscope
