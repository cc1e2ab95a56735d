#include "core/timeline/occupancy.h"

#include <gtest/gtest.h>

#include <random>

namespace rollscope::trace {
namespace {

using timeline::Time;
using timeline::TimeRange;

// Enough waves for buckets wider than a cycle, in bursts, on two engines whose clocks differ.
std::shared_ptr<const WaveIndex> randomWaves() {
  std::mt19937 random(5);
  auto trace = std::make_shared<ThreadTrace>();
  trace->events.resize(20);
  for (const std::uint32_t shader_engine : {3, 1}) {
    Engine& engine = trace->engines.emplace_back(
        Engine{.shader_engine = shader_engine, .stream = {.generation = sqtt::Generation::kGfx11}});
    const std::vector<ClockMap::Knot> knots = {{0, 10.0 * shader_engine}, {1e6, 1.1e6}};
    engine.clock = ClockMap(knots, ClockMap::Pause::kHalfway);
    std::uint64_t now = 0;
    for (std::uint32_t i = 0; i < 70'000; ++i) {
      now += random() % 1000 == 0 ? 5000 : 1 + random() % 8;
      const std::uint64_t length = i == 100 ? 400'000 : 1 + random() % 100;
      engine.stream.waves.push_back({.start_cycles = now,
                                     .cu = static_cast<std::uint8_t>(i == 100 ? 130 : i / 128 % 3),
                                     .source = static_cast<std::uint8_t>(random() % 8),
                                     .end_cycles = now + length,
                                     .simd = static_cast<std::uint16_t>(i % 4),
                                     .slot = static_cast<std::uint16_t>(i / 4 % 32),
                                     .lanes = 32,
                                     .has_start = 1,
                                     .has_end = 1,
                                     .event = static_cast<std::uint32_t>(random() % 20)});
      trace->end = std::max(trace->end, engine.timeOf(now + length));
    }
  }
  return std::make_shared<const WaveIndex>(trace);
}

std::vector<double> plainMeans(const WaveIndex& index, Grouping grouping, TimeRange range) {
  std::vector<double> means(index.groupCount(grouping) + 1);
  for (std::size_t number = 0; number < index.trace().engines.size(); ++number) {
    const Engine& engine = index.trace().engines[number];
    for (const sqtt::Wave& wave : engine.stream.waves) {
      const double share =
          static_cast<double>(engine.rangeOf(wave).overlap(range)) / static_cast<double>(range.length());
      means[index.groupOf(grouping, number, wave)] += share;
      means.back() += share;
    }
  }
  return means;
}

TEST(Occupancy, EveryZoomAgreesWithThePlainLoop) {
  const auto index = randomWaves();
  std::mt19937 random(9);
  for (const Grouping grouping : {Grouping::kStage, Grouping::kEvent, Grouping::kEngine, Grouping::kUnit}) {
    const Occupancy occupancy(index, grouping);
    for (const Time per_pixel : {1, 2, 4, 8, 256}) {
      const Time begin = static_cast<Time>(random() % 1500) * 256;
      const timeline::Scale scale({begin, begin + 1000 * per_pixel}, 1000);
      const auto counters = occupancy.within(scale);
      EXPECT_EQ(counters == occupancy.overall(), per_pixel >= 8);
      const Time pixel = begin + static_cast<Time>(random() % 1000) * per_pixel;
      for (const TimeRange range : {scale.range(), TimeRange{pixel, pixel + per_pixel}}) {
        const std::vector<double> expected = plainMeans(*index, grouping, range);
        for (std::size_t group = 0; group < expected.size(); ++group) {
          EXPECT_NEAR((*counters)[group].summarise(range).mean, expected[group], 1e-4) << per_pixel << " " << group;
        }
      }
    }
  }
}

TEST(WaveIndex, EachWaveIsInTheLaneOfItsUnitSimdAndSlot) {
  const auto index = randomWaves();
  ASSERT_EQ(index->units().size(), 8);
  std::uint64_t found = 0;
  for (std::size_t unit = 0; unit < index->units().size(); ++unit) {
    const WaveIndex::SimdLanes lanes = index->lanesOf(unit);
    for (std::size_t simd = 0; simd < lanes.size(); ++simd) {
      for (std::size_t slot = 0; slot < lanes[simd].rows().size(); ++slot) {
        const timeline::Lane& lane = lanes[simd].rows()[slot];
        for (std::size_t i = 0; i < lane.size(); ++i, ++found) {
          const WaveRef where = index->locate(lane.id(i));
          const Engine& engine = index->trace().engines[where.engine];
          const sqtt::Wave& wave = engine.stream.waves[where.index];
          ASSERT_TRUE(engine.shader_engine == index->units()[unit].shader_engine &&
                      wave.cu == index->units()[unit].cu && wave.simd == simd && wave.slot == slot &&
                      lane.range(i) == engine.rangeOf(wave));
        }
      }
    }
  }
  EXPECT_EQ(found, index->trace().waveCount());
}

}  // namespace
}  // namespace rollscope::trace
