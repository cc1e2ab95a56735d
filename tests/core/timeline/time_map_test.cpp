#include "core/timeline/time_map.h"

#include <gmock/gmock.h>

namespace rollscope::timeline {
namespace {

std::vector<std::string> rulerLabels(const TimeMap& map, TimeRange view, int width) {
  std::vector<std::string> labels;
  for (const RulerTick& tick : map.ruler({view, width}, {}, 100)) {
    labels.push_back(tick.label);
  }
  return labels;
}

TEST(TimeMap, EachFrameStartsAtZeroAndNarrowOnesAreNamed) {
  const TimeMap map({{{0, 300}, 0, 0, 5}, {{300, 600}, 300, 300, 6}});
  EXPECT_THAT(rulerLabels(map, {0, 600}, 600),
              testing::ElementsAre("0 ns", "100 ns", "200 ns", "0 ns", "100 ns", "200 ns"));
  EXPECT_THAT(rulerLabels(map, {0, 600}, 60), testing::ElementsAre("Frame 5"));
  EXPECT_EQ(map.sinceFrameStart(310), 10);
  EXPECT_EQ(map.frameAround(310), (TimeRange{300, 600}));
}

TEST(TimeMap, AFoldKeepsLengthsOnBothSidesAndTheTrueTime) {
  const TimeMap map({{{0, 100}, 0, 0, 0}, {{110, 210}, 9000, 0, 0}});
  EXPECT_EQ(map.placeOf({9010, 9050}), (TimeRange{120, 160}));
  EXPECT_EQ(map.sinceFrameStart(120), 9010);
  EXPECT_EQ(map.realAt(105), 4550);
  ASSERT_EQ(map.foldsIn({0, 210}).size(), 1U);
  EXPECT_EQ(map.foldsIn({0, 210})[0].real_length, 8900);
  EXPECT_TRUE(map.foldsIn({110, 210}).empty());
}

}  // namespace
}  // namespace rollscope::timeline
