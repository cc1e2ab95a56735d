#include <benchmark/benchmark.h>

#include <QApplication>
#include <ctime>

#include "core/analysis/analyzer.h"
#include "core/load/load.h"
#include "tests/support/synthetic_scene.h"
#include "ui/panes/rainbow/rainbow_tracks.h"

namespace rollscope::ui {
namespace {

constexpr std::uint32_t kDrawsPerFrame = 2500;
constexpr int kPaintsPerSize = 1000;

// The real context timeline over a made-up capture, painted at 1920x1080 in software.
class PaintedTimeline {
 public:
  PaintedTimeline(std::uint32_t draws, ColorBy color_by) {
    const std::string file = test::SyntheticScene::bytes(std::vector(draws / kDrawsPerFrame, kDrawsPerFrame));
    const SharedBytes bytes(std::vector<std::uint8_t>(file.begin(), file.end()));
    const auto capture = std::make_shared<Capture>(loadCapture(bytes, "scene").value());
    const Snapshot snapshot{capture, std::make_shared<Report>(analyze(*capture)),
                            std::make_shared<CaptureSchedule>(scheduleCapture(*capture, {}, Run::kLight))};
    const RainbowTracks tracks(snapshot, std::make_shared<Rainbow>(buildRainbow(*capture, *snapshot.schedule)),
                               std::make_shared<EventClasses>(classifyEvents(*capture, *snapshot.report, color_by)));
    view_.setTracks(tracks.all());
    view_.setMinimapTracks(tracks.minimap());
    view_.axis().setExtent(tracks.rainbow()->extent, tracks.rate());
    view_.resize(image_.size());
    view_.render(&image_);
  }

  // At a random place, and at a zoom that is even in its logarithm from 100 cycles to everything.
  void paintSomewhere() {
    const auto all = static_cast<double>(view_.axis().extent().length());
    const double length = 100 * std::pow(all / 100, share_(random_));
    const double begin = (all - length) * share_(random_);
    view_.axis().setVisible({std::llround(begin), std::llround(begin + length)});
    const std::clock_t start = std::clock();
    view_.render(&image_);
    cpu_ms_.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }

  double percentileMs(std::size_t percent) {
    std::sort(cpu_ms_.begin(), cpu_ms_.end());
    return cpu_ms_[cpu_ms_.size() * percent / 100];
  }

 private:
  TimelineView view_;
  QImage image_{1920, 1080, QImage::Format_RGB32};
  std::mt19937 random_{1};
  std::uniform_real_distribution<double> share_;
  std::vector<double> cpu_ms_;
};

// One for all runs, and never destroyed: the painter's cache of shaped text belongs to its fonts.
void startApplication() {
  static int no_arguments = 0;
  if (QApplication::instance() == nullptr) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    new QApplication(no_arguments, nullptr);
  }
}

// The two sizes take turns, so that both meet the same machine.
void paintTimeline(benchmark::State& state, ColorBy color_by) {
  startApplication();
  PaintedTimeline small(10'000, color_by);
  PaintedTimeline large(10'000'000, color_by);
  while (state.KeepRunning()) {
    small.paintSomewhere();
    large.paintSomewhere();
  }
  state.counters["10k_median_ms"] = small.percentileMs(50);
  state.counters["10k_p99_ms"] = small.percentileMs(99);
  state.counters["10M_median_ms"] = large.percentileMs(50);
  state.counters["10M_p99_ms"] = large.percentileMs(99);
  state.counters["p99_ratio"] = large.percentileMs(99) / small.percentileMs(99);
}

BENCHMARK_CAPTURE(paintTimeline, by_context, ColorBy::kContext)
    ->Iterations(kPaintsPerSize)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(paintTimeline, by_cause, ColorBy::kCause)->Iterations(kPaintsPerSize)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rollscope::ui
