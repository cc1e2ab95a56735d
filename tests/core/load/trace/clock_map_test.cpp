#include "core/model/clock_map.h"

#include <gtest/gtest.h>

#include <random>

namespace rollscope::trace {
namespace {

constexpr double kTickHz = 100e6;

TEST(ClockMap, JitteringSamplesGiveOneLineForEachClockSpeed) {
  std::mt19937 random(3);
  std::vector<sqtt::ClockSample> samples;
  for (std::uint64_t tick = 0; tick < 40'000; tick += 20) {
    samples.push_back({tick < 30'000 ? tick * 25 : 750'000 + (tick - 30'000) * 10, 1000 + tick + random() % 5});
  }
  const std::vector<std::vector<ClockMap::Knot>> fits = {fitSamples(samples, 1000, kTickHz)};
  EXPECT_LE(fits[0].size(), 4);
  EXPECT_NEAR(usualClockHz(fits, kTickHz).value_or(0), 2.5e9, 1e6);
  EXPECT_NEAR(ClockMap(fits[0], ClockMap::Pause::kHalfway).timeOf(800'000), 35'002, 6);
}

TEST(ClockMap, SamplesWithinTheJitterGiveNoSpeed) {
  const std::vector<sqtt::ClockSample> samples = {{27471, 0}, {27796, 4}, {28161, 12}};
  const std::vector<std::vector<ClockMap::Knot>> fits = {fitSamples(samples, 0, kTickHz)};
  EXPECT_FALSE(usualClockHz(fits, kTickHz));
}

TEST(ClockMap, APauseDoesNotStretchTheWorkBesideIt) {
  const std::vector<ClockMap::Knot> knots = {{1000, 0}, {3000, 1'000'000}};
  const ClockMap halfway(knots, ClockMap::Pause::kHalfway);
  EXPECT_EQ(halfway.timeOf(1500), 500);
  EXPECT_EQ(halfway.timeOf(2500), 999'500);
  EXPECT_EQ(halfway.cyclesOf(999'500), 2500);
  EXPECT_EQ(ClockMap(knots, ClockMap::Pause::kBeforeKnot).timeOf(2500), 1500);
}

TEST(ClockMap, TimeGoesOnWhereTheReferenceClockWraps) {
  const std::vector<ClockMap::Knot> knots = {{0, 0}, {100, 100}, {200, -5000}, {300, -4800}};
  const ClockMap map(knots, ClockMap::Pause::kHalfway);
  EXPECT_EQ(map.timeOf(200), 200);
  EXPECT_EQ(map.timeOf(300), 400);
}

}  // namespace
}  // namespace rollscope::trace
