#include <gmock/gmock.h>

#include "app/recorder/injected/layer/timing/gpu_clock.h"
#include "app/recorder/injected/layer/timing/span_timer.h"

namespace rollscope::layer {
namespace {

using rscap::kBadStamp;
using rscap::kSharedTime;
using rscap::kUntimed;
using testing::ElementsAre;

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr TimeWindow kWindow{5 * kSecond, 6 * kSecond};

TEST(GpuClock, KeepsSingleNanosecondsOfHugeStamps) {
  GpuClock clock;
  clock.calibrate(1'800'000'000'000'000'000, 5 * kSecond);
  EXPECT_EQ(clock.toCpuNs(1'800'000'000'000'000'033, 64, kWindow), 5 * kSecond + 33);
}

TEST(GpuClock, ScalesTicksAndUnwrapsAShortCounter) {
  GpuClock clock(10);
  clock.calibrate(0xFFFFFFF0, 5 * kSecond);
  EXPECT_EQ(clock.toCpuNs(0x10, 32, kWindow), 5 * kSecond + 320);
  EXPECT_EQ(clock.toCpuNs(0xFFFFFFE0, 32, kWindow), 5 * kSecond - 160);
}

TEST(GpuClock, RejectsZeroAndStampsFromOutsideTheSubmission) {
  GpuClock clock;
  clock.calibrate(1000, 5 * kSecond);
  EXPECT_EQ(clock.toCpuNs(0, 64, kWindow), std::nullopt);
  EXPECT_EQ(clock.toCpuNs(2 * kSecond, 64, kWindow), std::nullopt);
  EXPECT_EQ(clock.toCpuNs(~std::uint64_t{0} - kSecond, 64, kWindow), std::nullopt);
}

TEST(GpuClock, AnEstimateNeverStartsWorkBeforeItsSubmission) {
  GpuClock clock;
  clock.estimate(700, 64, kWindow);
  EXPECT_EQ(clock.toCpuNs(700, 64, kWindow), 5 * kSecond);
  clock.estimate(900, 64, {5 * kSecond + 100, 6 * kSecond});
  EXPECT_EQ(clock.toCpuNs(900, 64, kWindow), 5 * kSecond + 200);
  clock.estimate(1000, 64, {5 * kSecond + 500, 6 * kSecond});
  EXPECT_EQ(clock.toCpuNs(1000, 64, kWindow), 5 * kSecond + 500);
}

// In `script`, d is a dispatch, b a barrier, c a copy, ( and ) a pass, and | the next of `stamps`, where 0 is bad.
rscap::Batch timed(std::string_view script, std::vector<std::int64_t> stamps) {
  rscap::Batch batch;
  rscap::Commands& commands = batch.commands;
  SpanTimer timer(batch);
  auto stamp = stamps.begin();
  for (const char step : script) {
    if (step == '|') {
      timer.addStamp(*stamp != 0 ? std::optional(*stamp) : std::nullopt);
      ++stamp;
    } else if (step == ')') {
      timer.closeRange(0);
    } else if (step == 'c' || step == '(') {
      batch.ranges.emplace_back();
      step == 'c' ? timer.addTransfer(batch.ranges.size() - 1) : timer.openRange(0);
    } else {
      commands.kind.push_back(step == 'b' ? rscap::CommandKind::kBarrier : rscap::CommandKind::kDispatch);
      commands.flags.push_back(kUntimed);
      commands.start_ns.push_back(0);
      commands.duration_ns.push_back(0);
      timer.addCommand(commands.size() - 1);
    }
  }
  return batch;
}

TEST(SpanTimer, ACommandAloneBetweenStampsIsMeasured) {
  const rscap::Commands commands = timed("|d|b|d|", {100, 130, 135, 200}).commands;
  EXPECT_THAT(commands.start_ns, ElementsAre(100, 130, 135));
  EXPECT_THAT(commands.duration_ns, ElementsAre(30, 5, 65));
  EXPECT_THAT(commands.flags, ElementsAre(0, 0, 0));
}

TEST(SpanTimer, WorkSharesASpanExactlyAndBarriersTakeNone) {
  const rscap::Batch batch = timed("b|ddcb|db|", {100, 200, 250});
  EXPECT_THAT(batch.commands.start_ns, ElementsAre(100, 100, 133, 200, 200, 250));
  EXPECT_THAT(batch.commands.duration_ns, ElementsAre(0, 33, 33, 0, 50, 0));
  EXPECT_THAT(batch.commands.flags, ElementsAre(kSharedTime, kSharedTime, kSharedTime, kSharedTime, 0, kSharedTime));
  EXPECT_EQ(batch.ranges[0].start_ns, 166);
  EXPECT_EQ(batch.ranges[0].end_ns, 200);
}

TEST(SpanTimer, ABadOrReversedStampSpoilsOnlyItsNeighbours) {
  for (const std::int64_t middle : {0, 105}) {
    const rscap::Commands commands = timed("|d|d|d|d|", {100, 110, middle, 130, 140}).commands;
    EXPECT_THAT(commands.flags, ElementsAre(0, kBadStamp, kBadStamp, 0));
    EXPECT_THAT(commands.duration_ns, ElementsAre(10, 0, 0, 10));
  }
}

TEST(SpanTimer, WorkOutsideAllStampsStaysUntimed) {
  EXPECT_THAT(timed("d|d|d", {100, 110}).commands.flags, ElementsAre(kUntimed, 0, kUntimed));
}

TEST(SpanTimer, APassRunsFromTheStampBeforeToTheStampAfter) {
  const rscap::Range pass = timed("|(|d|)|", {100, 110, 120, 150}).ranges[0];
  EXPECT_EQ(pass.start_ns, 100);
  EXPECT_EQ(pass.end_ns, 150);
}

}  // namespace
}  // namespace rollscope::layer
