#include "core/analysis/kernels/annotations.h"
#include "core/timeline/frame_timeline.h"
#include "tests/end_to_end/layer/validated_recording.h"

namespace rollscope::test {
namespace {

using testing::Contains;
using testing::Not;

class Wave : public ValidatedRecording {
 protected:
  static Arguments wave(const std::string& variant) { return {buildPath("bin/rollscope-wave"), "--variant", variant}; }
  static double errorOf(const Capture& capture) { return compute::annotationsOf(capture, 0).checks.at(0).error; }
};

TEST_F(Wave, BarriersRunsFiveHundredTimedDispatchesAndIsRight) {
  const Capture capture = recordValidated({}, wave("barriers"));
  const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
  ASSERT_EQ(dispatches.size(), 500);
  expectTimedInOrder(dispatches);
  EXPECT_EQ(dispatches[0].label, "Solve");
  EXPECT_LT(errorOf(capture), 1e-5);
  EXPECT_EQ(compute::buildFrameTimeline(capture, 0).folds.at(0).title, "500 × step");
  EXPECT_EQ(compute::gridText(capture, capture.locate(1)), "16 workgroups of 64 threads");
  EXPECT_THAT(findingIds(), testing::ElementsAre("tiny-dispatches"));

  const nlohmann::json json = report();
  EXPECT_EQ(json["counts"]["submits"], 1);
  EXPECT_TRUE(json["counts"]["rolls"].is_null());
  EXPECT_EQ(json["timing"]["mode"], "light");
}

TEST_F(Wave, SubmitPerStepIsRightAndWasteful) {
  const Capture capture = recordValidated({}, wave("submit-per-step"));
  EXPECT_EQ(report()["counts"]["submits"], 500);
  EXPECT_LT(errorOf(capture), 1e-5);
  EXPECT_THAT(findingIds(), testing::ElementsAre("submit-per-dispatch"));
}

TEST_F(Wave, ShaderLoopIsWrong) {
  const Capture capture = recordValidated({}, wave("shader-loop"), 1);
  EXPECT_EQ(eventsOf(capture, EventKind::kDispatch).size(), 25);
  EXPECT_GT(errorOf(capture), 1e-4);
  EXPECT_THAT(findingIds(), Contains("wrong-result"));
}

TEST_F(Wave, TiledIsRightAndPlotsItself) {
  const Capture capture = recordValidated({}, wave("tiled"));
  EXPECT_EQ(eventsOf(capture, EventKind::kDispatch).size(), 25);
  EXPECT_LT(errorOf(capture), 1e-5);
  EXPECT_THAT(findingIds(), testing::IsEmpty());

  const std::vector<compute::Chart> charts = compute::annotationsOf(capture, 0).charts;
  ASSERT_EQ(charts.size(), 2);
  ASSERT_EQ(charts[0].curves.size(), 6);
  const compute::Plot& probability = charts[0].curves[2];
  double norm = 0;
  for (const float value : probability.values) {
    norm += value * 0.1;
  }
  EXPECT_NEAR(norm, 1.000189, 2e-6);  // forward Euler gains this much in 500 steps
}

TEST_F(Wave, LightTimingSharesASpanThatFullTimingSplits) {
  for (const std::string timing : {"light", "full"}) {
    record({"--timing", timing}, wave("no-barriers"));  // whether it comes out right depends on the device
    const Capture capture = loadCapture(capture_).value();
    const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
    ASSERT_EQ(dispatches.size(), 500);
    expectTimedInOrder(dispatches);
    EXPECT_EQ((dispatches[250].flags & rscap::kSharedTime) != 0, timing == "light");
    EXPECT_THAT(capture.info.distortion, HasSubstr(timing == "light" ? "share" : "overlapping"));
  }
}

TEST_F(Wave, KeepsOnlyTheFramesAskedForAndThenEndsTheProgram) {
  record({"--frames", "2-3"}, wave("tiled") + Arguments{"--frames", "1000000"});
  const Capture capture = loadCapture(capture_).value();
  const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
  ASSERT_EQ(dispatches.size(), 50);
  EXPECT_EQ(dispatches.front().frame, 2);
  EXPECT_EQ(dispatches.back().frame, 3);
  expectTimedInOrder(dispatches);
  EXPECT_TRUE(capture.complete());
}

TEST_F(Wave, ChecksMeanNothingOnAVirtualRadeon) {
  record(navi21_, wave("tiled"));
  EXPECT_THAT(findingIds(), Not(Contains("wrong-result")));
}

TEST_F(Wave, RejectsAnUnknownVariant) {
  const CommandResult result = runCommand(wave("quick"));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("shader-loop"));
}

}  // namespace
}  // namespace rollscope::test
