#include "core/timeline/frame_timeline.h"

#include <cmath>
#include <numeric>

#include "tests/support/measured_frames.h"

namespace rollscope::test {
namespace {

using compute::Repeat;
using testing::ElementsAre;

TEST(Repeats, MatchAPlainSearchOnRandomKeys) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::uint32_t> keys(random() % 60);
    std::generate(keys.begin(), keys.end(), [&] { return random() % (2 + trial % 3); });
    std::size_t first = 0;
    for (const Repeat& found : compute::findRepeats(keys)) {
      Repeat best{first};
      for (std::size_t period = 1; period <= compute::kLongestPattern; ++period) {
        for (Repeat next{first, period, 2};
             first + next.size() <= keys.size() &&
             std::equal(&keys[first], keys.data() + first + period, &keys[first + next.size() - period]);
             ++next.times) {
          best = next.size() > best.size() ? next : best;
        }
      }
      ASSERT_EQ(found, best);
      first += found.size();
    }
    ASSERT_EQ(first, keys.size());
  }
}

TEST(Histogram, HasNoCombAndHoldsAnOutlierInItsLastBin) {
  std::vector<std::int64_t> durations_ns{32'000'000};
  for (int index = 0; index < 300; ++index) {
    durations_ns.push_back(2048 + 32 * (index % 3));
  }
  const compute::Histogram histogram = compute::makeHistogram(durations_ns, 5);
  EXPECT_EQ(histogram.bin_ns, 32);
  EXPECT_THAT(histogram.counts, ElementsAre(100, 100, 100, 0, 1));
  EXPECT_EQ(histogram.median_ns, 2080);
}

TEST(FrameTimeline, FoldsAcrossBarriersAndSubmissions) {
  const Capture capture = MeasuredFrames{{"Sb", repeated("Sa|", 4) + "SD" + repeated("a|b|", 3)}}.load();
  const compute::FrameTimeline frame = compute::buildFrameTimeline(capture, 1);
  ASSERT_EQ(frame.folds.size(), 2);
  EXPECT_EQ(frame.folds[0].title, "4 × a");
  EXPECT_EQ(frame.folds[1].title, "3 × (a, b)");
  EXPECT_EQ(frame.folds[1].histogram.median_ns, 6000);
  EXPECT_EQ(frame.foldFor(std::nullopt), &frame.folds[1]);
  EXPECT_EQ(frame.foldFor(3), &frame.folds[0]);
  EXPECT_EQ(compute::gridText(capture, capture.locate(0)), "16 workgroups of 8 × 8 threads");
}

TEST(FrameTimeline, IdleAndBusyTimeFillTheFrame) {
  const compute::FrameTimeline frame = compute::buildFrameTimeline(MeasuredFrames{{"SaaSa!S|b"}}.load(), 0);
  const compute::QueueLanes& queue = frame.queues.at(0);
  EXPECT_EQ(frame.extent, (timeline::TimeRange{0, 30'000}));
  EXPECT_EQ(queue.idle.total(frame.extent).count, 3);
  EXPECT_EQ(queue.idle.total(frame.extent).covered, 15'000);
  EXPECT_EQ(queue.submits.total(frame.extent).covered, 15'000);
  EXPECT_EQ(queue.work.total(frame.extent).count, 4);
  EXPECT_EQ(queue.labels.total(frame.extent).count, 1);
  EXPECT_EQ(frame.untimed_events, 1);
}

TEST(Plots, AreGroupedByChartAndKeepTheLastOfASeries) {
  using compute::Plot;
  const Capture capture =
      MeasuredFrames{.scripts = {"Sa"},
                     .extensions = {{attached(Plot{.chart = "x", .series = "s", .values = {1}}),
                                     attached(Plot{.chart = "y\xFF", .values = {2}}), attached(Plot{.chart = "empty"}),
                                     attached(Plot{.chart = "x", .series = "s", .values = {3}})}}}
          .load();
  const std::vector<compute::Chart> charts = compute::annotationsOf(capture, 0).charts;
  ASSERT_EQ(charts.size(), 2);
  ASSERT_EQ(charts[0].curves.size(), 1);
  EXPECT_THAT(charts[0].curves[0].values, ElementsAre(3));
  EXPECT_EQ(charts[1].name, "y\uFFFD");
}

TEST(Plots, ThinningKeepsPeaksAndDropsWhatIsNotFinite) {
  compute::Plot plot{.x_first = 10, .x_step = 2, .values = std::vector<float>(100'000)};
  plot.values[500] = 7;
  plot.values[501] = std::nanf("");
  plot.values[90'000] = -3;
  const std::vector<compute::PlotPoint> points = compute::pointsToDraw(plot, 0, 1e6, 50);
  EXPECT_EQ(points.size(), 100);
  EXPECT_EQ(std::accumulate(points.begin(), points.end(), 0.0, [](double sum, auto point) { return sum + point.y; }),
            4);
  EXPECT_EQ(compute::livelyPart(plot), std::pair(1008.0, 180'012.0));
}

}  // namespace
}  // namespace rollscope::test
