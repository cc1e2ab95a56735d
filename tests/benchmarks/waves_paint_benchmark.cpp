#include <benchmark/benchmark.h>

#include <QApplication>
#include <ctime>
#include <random>

#include "tests/support/files.h"
#include "ui/panes/waves/waves_pane.h"

namespace rollscope::ui {
namespace {

// The real waves pane over a file of the corpus, painted at 1920x1080 in software.
class PaintedWaves {
 public:
  explicit PaintedWaves(const char* file) : document_({{pathToQString(test::corpusPath(file))}}), pane_(document_) {
    pane_.resize(image_.size());
    pane_.show();
    finishJobs();
  }

  // Around a random wave, at a zoom that is even in its logarithm from 100 cycles to everything.
  void paintAroundAWave() {
    TimelineView& view = *pane_.findChild<TimelineView*>();
    const trace::Engine& engine = document_.capture().trace->engines.front();
    const Time middle = engine.timeOf(engine.stream.waves[random_() % engine.stream.waves.size()].start_cycles);
    const Time half =
        std::llround(50 * std::pow(view.axis().extent().length() / 100, std::generate_canonical<double, 32>(random_)));
    view.axis().setVisible({middle - half, middle + half});
    const std::clock_t start = std::clock();
    view.render(&image_);
    paint_ms_.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }

  void report(const std::string& name, benchmark::State& state) {
    std::sort(paint_ms_.begin(), paint_ms_.end());
    state.counters[name + "_median_ms"] = paint_ms_[paint_ms_.size() / 2];
    state.counters[name + "_p99_ms"] = paint_ms_[paint_ms_.size() * 99 / 100];
  }

 private:
  QImage image_{1920, 1080, QImage::Format_RGB32};
  Document document_;
  WavesPane pane_;
  std::mt19937 random_{1};
  std::vector<double> paint_ms_;
};

void paintWaves(benchmark::State& state) {
  if (!test::hasCorpus()) {
    state.SkipWithError("no corpus was found");
    return;
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  int no_arguments = 0;
  const QApplication application(no_arguments, nullptr);
  PaintedWaves few("sqtt/gfx1200/gemm1024_k0_se0.att");
  PaintedWaves many("sqtt/big/waves.att.zst");
  while (state.KeepRunning()) {
    few.paintAroundAWave();
    many.paintAroundAWave();
  }
  few.report("4k", state);
  many.report("10.8M", state);
}

BENCHMARK(paintWaves)->Iterations(500)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rollscope::ui
