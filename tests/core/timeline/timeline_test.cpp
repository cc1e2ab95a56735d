#include <gtest/gtest.h>

#include <random>

#include "core/base/time_format.h"
#include "core/timeline/counter.h"
#include "core/timeline/lane.h"

namespace rollscope::timeline {
namespace {

// Lengths over several orders of magnitude, some of them zero.
Time randomLength(std::mt19937& random) { return random() % (1U << (random() % 12)); }

Lane randomLane(std::mt19937& random, std::size_t count) {
  Lane lane;
  Time now = -5000;
  for (ItemId id = 0; id < count; ++id) {
    const Time begin = now + randomLength(random);
    now = begin + randomLength(random);
    lane.append({begin, now}, id);
  }
  return lane;
}

TimeRange randomView(std::mt19937& random, TimeRange extent) {
  const Time begin = extent.begin - 100 + static_cast<Time>(random() % (extent.length() + 200));
  return {begin, begin + 1 + static_cast<Time>(random() % (1U << (random() % 23)))};
}

bool touches(TimeRange interval, TimeRange view) { return interval.overlap(view) > 0 || view.contains(interval.begin); }

TEST(Lane, TotalsEqualThePlainLoop) {
  std::mt19937 random(1);
  for (const std::size_t count : {0, 1, 7, 8, 64, 513, 5000}) {
    const Lane lane = randomLane(random, count);
    for (int trial = 0; trial < 100; ++trial) {
      const TimeRange view = randomView(random, lane.extent());
      LaneTotal expected;
      for (std::size_t i = 0; i < count; ++i) {
        expected.count += touches(lane.range(i), view) ? 1 : 0;
        expected.covered += lane.range(i).overlap(view);
      }
      ASSERT_EQ(lane.total(view).count, expected.count);
      ASSERT_EQ(lane.total(view).covered, expected.covered);
    }
  }
}

TEST(Lane, MarksHoldEachVisibleIntervalOnceAndFollowPixels) {
  std::mt19937 random(2);
  const Lane lane = randomLane(random, 9000);
  for (int trial = 0; trial < 200; ++trial) {
    const Scale scale(randomView(random, lane.extent()), 1 + static_cast<int>(random() % 300));
    const std::vector<Mark> marks = lane.marks(scale);
    std::vector<std::size_t> marked;
    for (const Mark& mark : marks) {
      Time covered = 0;
      std::size_t longest = mark.first;
      for (std::size_t i = mark.first; i < mark.first + mark.count; ++i) {
        marked.push_back(i);
        covered += lane.range(i).length();
        longest = lane.range(i).length() > lane.range(longest).length() ? i : longest;
      }
      ASSERT_EQ(mark.covered, covered);
      ASSERT_EQ(mark.id, lane.id(longest));
      ASSERT_EQ(mark.range, (TimeRange{lane.range(mark.first).begin, lane.range(marked.back()).end}));
      ASSERT_TRUE(mark.count == 1 || mark.range.length() <= 2 * std::max(1.0, scale.ticksPerPixel()));
    }
    std::vector<std::size_t> visible;
    for (std::size_t i = 0; i < lane.size(); ++i) {
      if (touches(lane.range(i), scale.range())) {
        visible.push_back(i);
      }
    }
    ASSERT_EQ(marked, visible);
    ASSERT_LE(marks.size(), 4U * scale.width() + 4);
  }
}

TEST(Lane, NearestEqualsThePlainLoop) {
  std::mt19937 random(3);
  const Lane lane = randomLane(random, 300);
  for (int trial = 0; trial < 2000; ++trial) {
    const Time time = randomView(random, lane.extent()).begin;
    const auto distance = [&](std::size_t i) {
      return std::max<Time>({0, lane.range(i).begin - time, time - lane.range(i).end});
    };
    Time least = distance(0);
    for (std::size_t i = 1; i < lane.size(); ++i) {
      least = std::min(least, distance(i));
    }
    const auto found = lane.nearest(time, 40);
    ASSERT_EQ(found ? distance(*found) : -1, least <= 40 ? least : -1);
  }
}

TEST(Lane, OneTickSurvivesAViewOfHours) {
  Lane lane;
  lane.append({5'000'000'000'000, 5'000'000'000'001}, 7);
  const std::vector<Mark> marks = lane.marks(Scale({0, 10'000'000'000'000}, 1000));
  ASSERT_EQ(marks.size(), 1U);
  EXPECT_EQ(marks[0].id, 7U);
}

TEST(LaneStack, PacksOverlapsIntoTheFirstFreeRowUpToItsLimit) {
  LaneStack stack(2);
  EXPECT_EQ(stack.append({0, 100}, 0), 0U);
  EXPECT_EQ(stack.append({10, 50}, 1), 1U);
  EXPECT_EQ(stack.append({20, 70}, 2), 1U);
  EXPECT_EQ(stack.append({100, 110}, 3), 0U);
  EXPECT_EQ(stack.rows()[1].range(1), (TimeRange{50, 70}));
  EXPECT_EQ(stack.extent(), (TimeRange{0, 110}));
  EXPECT_EQ(stack.total({0, 200}).count, 4U);
}

class CounterOfIntervals : public testing::Test {
 protected:
  static constexpr Time kEnd = 24000;

  CounterOfIntervals() : open_(kEnd) {
    std::vector<Time> begins;
    std::vector<Time> ends;
    for (int i = 0; i < 3000; ++i) {
      begins.push_back(100 + static_cast<Time>(random_() % 20000));
      ends.push_back(begins.back() + randomLength(random_));
      for (Time time = begins.back(); time < ends.back(); ++time) {
        ++open_[time];
      }
    }
    counter_ = Counter::ofIntervals(begins, ends);
  }

  CounterSummary plainSummary(TimeRange range) const {
    float peak = 0;
    double sum = 0;
    for (Time time = std::max<Time>(range.begin, 0); time < std::min(range.end, kEnd); ++time) {
      peak = std::max(peak, open_[time]);
      sum += open_[time];
    }
    return {peak, static_cast<float>(sum / static_cast<double>(range.length()))};
  }

  std::mt19937 random_{4};
  std::vector<float> open_;
  Counter counter_;
};

TEST_F(CounterOfIntervals, ValuesAndSummariesEqualThePlainLoop) {
  for (Time time = 0; time < kEnd; ++time) {
    ASSERT_EQ(counter_.at(time), open_[time]);
  }
  for (int trial = 0; trial < 200; ++trial) {
    const TimeRange range = randomView(random_, counter_.extent());
    ASSERT_EQ(counter_.summarise(range).peak, plainSummary(range).peak);
    ASSERT_NEAR(counter_.summarise(range).mean, plainSummary(range).mean, 1e-3);
  }
}

TEST_F(CounterOfIntervals, ColumnsKeepEveryPeakAndTheWholeArea) {
  for (const Time pixel : {1, 4, 32, 256}) {
    const Scale scale({1000, 1000 + 80 * pixel}, 80);
    const std::vector<CounterSummary> columns = counter_.columns(scale);
    double sum = 0;
    for (int x = 0; x < 80; ++x) {
      ASSERT_GE(columns[x].peak, plainSummary({scale.time(x), scale.time(x + 1)}).peak);
      ASSERT_LE(columns[x].peak, plainSummary({scale.time(x - 1), scale.time(x + 2)}).peak);
      sum += columns[x].mean;
    }
    EXPECT_NEAR(sum / 80, plainSummary(scale.range()).mean, 1e-3);
  }
}

TEST(TimeFormat, WritesTheChosenUnitOrTheNearestThatTheClockAllows) {
  const TickRate two_gigahertz = TickRate::cycles(2e9);
  EXPECT_EQ(TimeFormat{two_gigahertz}.duration(1), "0.5 ns");
  EXPECT_EQ(TimeFormat{two_gigahertz}.duration(2500), "1.25 µs");
  EXPECT_EQ(TimeFormat{TickRate::cycles(2'475'000'000)}.duration(6918), "2.79 µs");  // 2,795.15 ns, as reports round it
  EXPECT_EQ(TimeFormat{two_gigahertz}.duration(500'000'000), "250 ms");
  EXPECT_EQ((TimeFormat{two_gigahertz, TimeUnit::kCycles}.duration(-1750)), "-1,750 cycles");
  EXPECT_EQ((TimeFormat{two_gigahertz, TimeUnit::kMilliseconds}.duration(2500)), "0.00125 ms");
  EXPECT_EQ((TimeFormat{TickRate::nanoseconds(), TimeUnit::kCycles}.duration(20)), "20 ns");
  EXPECT_EQ((TimeFormat{TickRate::cycles(0), TimeUnit::kMicroseconds}.duration(20)), "20 cycles");
  EXPECT_EQ((TimeFormat{two_gigahertz, TimeUnit::kCycles}.duration(1)), "1 cycle");
}

TEST(TimeFormat, RulerLabelsStayDistinctFarIntoACapture) {
  const std::vector<RulerTick> ticks = TimeFormat{}.ruler(Scale({60'000'000'050, 60'000'001'050}, 1000), 150);
  ASSERT_EQ(ticks.size(), 5U);
  EXPECT_EQ(ticks[0].time, 60'000'000'200);
  EXPECT_EQ(ticks[0].label, "60.0000002 s");
  EXPECT_EQ(ticks[4].label, "60.0000010 s");
}

}  // namespace
}  // namespace rollscope::timeline
