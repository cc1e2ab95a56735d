#include "tests/end_to_end/layer/validated_recording.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;

template <typename T>
std::vector<T> columnOf(const std::vector<Event>& events, T Event::*member) {
  std::vector<T> values;
  values.reserve(events.size());
  for (const Event& event : events) {
    values.push_back(event.*member);
  }
  return values;
}

class UsagePattern : public ValidatedRecording, public testing::WithParamInterface<std::string> {
 protected:
  Capture run(const std::string& pattern, int status = 0) const {
    return recordValidated({"--timing", GetParam()}, {buildPath("test-bin/usage-patterns"), pattern}, status);
  }
};

INSTANTIATE_TEST_SUITE_P(Timing, UsagePattern, testing::Values("light", "full"),
                         [](const auto& mode) { return mode.param; });

TEST_P(UsagePattern, EachRunOfAReusedCommandBufferHasItsOwnTime) {
  const std::vector<Event> dispatches = eventsOf(run("reused"), EventKind::kDispatch);
  EXPECT_EQ(dispatches.size(), 13);
  expectTimedInOrder(dispatches);
}

TEST_P(UsagePattern, AddedCommandBuffersGetDeviceMasks) {
  const std::vector<Event> dispatches = eventsOf(run("device-group"), EventKind::kDispatch);
  EXPECT_EQ(dispatches.size(), 3);
  expectTimedInOrder(dispatches);
}

TEST_F(Recording, AProgramMayDestroyASecondInstance) {
  for (const Arguments& options : {navi21_, Arguments()}) {
    const std::string program = buildPath("test-bin/two-instances");
    EXPECT_THAT(record(options, {"sh", "-c", "NODEVICE_SELECT=1 \"$0\"; echo status $?", program}).out,
                HasSubstr("status 0"));
  }
}

TEST_P(UsagePattern, SecondariesAreListedWhereTheyRun) {
  const std::vector<Event> dispatches = eventsOf(run("secondaries"), EventKind::kDispatch);
  ASSERT_THAT(columnOf(dispatches, &Event::size), ElementsAre(1, 3, 2, 3, 4, 1, 3, 2, 3, 4));
  EXPECT_THAT(columnOf({dispatches.begin() + 5, dispatches.end()}, &Event::label),
              ElementsAre("outer", "outer", "outer / inner", "outer", ""));
  expectTimedInOrder(dispatches);
}

TEST_P(UsagePattern, CommandBuffersThatRunOnceNeverShowAnEarlierOnesStamps) {
  const std::vector<Event> dispatches = eventsOf(run("one-time"), EventKind::kDispatch);
  ASSERT_THAT(columnOf(dispatches, &Event::size), ElementsAre(1, 2, 1, 3, 1, 2, 1, 3, 1, 2, 1, 3));
  expectTimedInOrder(dispatches);
}

TEST_P(UsagePattern, ThreadsRecordAtOnce) {
  const Capture capture = run("threads");
  const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
  ASSERT_EQ(dispatches.size(), 1600);
  for (std::size_t index = 0; index < dispatches.size(); ++index) {
    ASSERT_EQ(dispatches[index].size, index / 200 + 1);
    ASSERT_EQ(dispatches[index].label, "thread " + std::to_string(index / 200 + 1));
  }
  EXPECT_EQ(capture.names.pipeline(1).group_x, 24);  // from a specialization constant
}

TEST_P(UsagePattern, ASubmissionMayWaitForALaterSignal) {
  const Capture capture = run("late-signal");
  const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
  ASSERT_EQ(dispatches.size(), 2);
  expectTimedInOrder(dispatches);
  EXPECT_EQ(eventsOf(capture, EventKind::kBarrier).size(), 5);
  // The program holds the work back for 50 ms, which shows only if the two clocks agree.
  EXPECT_GT(dispatches[0].start_ns - capture.blocks[0]->submits[0].cpu_start_ns, 49'000'000);
}

TEST_P(UsagePattern, SuspendedAndMultiviewPassesStayValid) {
  EXPECT_THAT(columnOf(eventsOf(run("passes"), EventKind::kDraw), &Event::size), ElementsAre(3, 6, 9, 12, 15));
}

TEST_P(UsagePattern, AProgramMayExitWithoutDestroyingItsDevice) {
  const Capture capture = run("exit");
  EXPECT_TRUE(capture.complete());
  const std::vector<Event> dispatches = eventsOf(capture, EventKind::kDispatch);
  EXPECT_EQ(dispatches.size(), 1);
  expectTimedInOrder(dispatches);
}

using Programs = ValidatedRecording;

TEST_F(Programs, AKilledProgramKeepsAnUnfinishedFrame) {
  const Capture capture = recordValidated({}, {buildPath("test-bin/usage-patterns"), "die"}, 137);
  EXPECT_FALSE(capture.complete());
  EXPECT_EQ(eventsOf(capture, EventKind::kDispatch).size(), 1);
}

// The program's features are in read-only memory, and counting has to add two to them.
TEST_F(Programs, CountingSkipsOnlyTheDrawsWhereItWouldBeInvalid) {
  const Capture capture =
      recordValidated({}, {"env", "ROLLSCOPE_COUNT_WORK=1", buildPath("test-bin/usage-patterns"), "passes"});
  const Block& block = *capture.blocks.at(0);
  std::vector<int> primitives;
  primitives.reserve(5);
  for (std::size_t row = 0; row < 5; ++row) {
    primitives.push_back(block.has(row, rscap::kCounted) ? static_cast<int>(block.events.primitives[row]) : -1);
  }
  EXPECT_THAT(primitives, ElementsAre(1, -1, 3, 4, -1));
}

TEST_F(Programs, TheSceneDrawsOneImageInBothOrdersWhetherRecordedOrNot) {
  const Arguments options{"--draws", "60", "--image"};
  ASSERT_EQ(runCommand(scene("interleaved", "large") + options + Arguments{folder_ / "plain.ppm"}).status, 0);
  const Capture capture =
      recordValidated({"--timing", "full"}, Arguments{"env", "ROLLSCOPE_COUNT_WORK=1"} + scene("batched", "large") +
                                                options + Arguments{folder_ / "recorded.ppm"});
  const std::string image = readFile(folder_ / "plain.ppm");
  EXPECT_GT(std::count_if(image.begin(), image.end(), [](char byte) { return byte != 0; }), 3 * 256 * 256);
  EXPECT_TRUE(image == readFile(folder_ / "recorded.ppm"));

  const std::vector<Event> draws = eventsOf(capture, EventKind::kDraw);
  ASSERT_EQ(draws.size(), 60);
  EXPECT_EQ(draws.back().label, "Opaque");
  EXPECT_EQ(draws.back().pipeline, "Material 9");
  EXPECT_EQ(capture.blocks[0]->events.fragments.at(59), 256 * 256);  // the nearest quad
}

TEST_F(Programs, VkcubeHasATimedDrawInEachFrameAndUnknownRolls) {
  const std::vector<Event> draws = eventsOf(recordValidated({}, {"vkcube", "--c", "10"}), EventKind::kDraw);
  EXPECT_THAT(columnOf(draws, &Event::frame), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  expectTimedInOrder(draws);
  EXPECT_TRUE(report()["counts"]["rolls"].is_null());
}

TEST_F(Programs, WebGpuUnderDenoHasItsDispatchesAndLabels) {
  if (runCommand({"sh", "-c", "command -v deno"}).status != 0) {
    GTEST_SKIP() << "deno is not installed";
  }
  const CommandResult result =
      record({}, {"env", "NO_COLOR=1", "deno", "run", "--unstable-webgpu", sourcePath("tests/programs/doubling.ts")});
  ASSERT_EQ(result.status, 0) << result.err;
  const std::vector<Event> dispatches = eventsOf(loadCapture(capture_).value(), EventKind::kDispatch);
  ASSERT_EQ(dispatches.size(), 12);
  for (std::size_t index = 0; index < dispatches.size(); ++index) {
    EXPECT_EQ(dispatches[index].label, index < 5 ? "doubling / first" : "doubling / second");
    EXPECT_EQ(dispatches[index].pipeline, "double each value");
  }
  EXPECT_TRUE(report()["counts"]["rolls"].is_null());
}

TEST_F(Programs, ThePublicHeaderIsPlainCAndWorksWithAndWithoutTheRecorder) {
  const std::string program = folder_ / "checker";
  const CommandResult built =
      runCommand({"cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I", sourcePath("app/sdk"),
                  sourcePath("tests/programs/annotate.c"), "-lvulkan", "-o", program});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(runCommand({program}).out, "recording 0, passed 1 0\n");
  EXPECT_EQ(record({}, {program}).out, "recording 1, passed 1 0\n");
}

}  // namespace
}  // namespace rollscope::test
