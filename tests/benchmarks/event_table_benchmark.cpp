#include <benchmark/benchmark.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
#include <QTemporaryFile>

#include "capture_format/rscap/writer.h"
#include "tests/benchmarks/timed_events.h"
#include "ui/panes/events/events_pane.h"
#include "ui/tables/table_widget.h"

namespace rollscope::ui {
namespace {

// The longest that the UI thread is busy, from `action` until the table has all its new rows.
double longestBlockMs(TableGrid& table, bool new_rows, const std::function<void()>& action) {
  const auto old_list = table.table().view().get();
  QElapsedTimer step;
  step.start();
  action();
  qint64 longest_ns = step.nsecsElapsed();
  QTimer waker;
  waker.start(1);
  for (int settled = 0; settled < 20;) {
    step.restart();
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    longest_ns = std::max(longest_ns, step.nsecsElapsed());
    settled += static_cast<int>((!new_rows || table.table().view().get() != old_list) && !table.table().isFilling());
  }
  return static_cast<double>(longest_ns) / 1e6;
}

void tableOfFiveMillionEvents(benchmark::State& state) {
  int argc = 1;
  char name[] = "benchmark";
  char* argv[] = {name};
  const QApplication application(argc, argv);
  QTemporaryFile file;
  file.open();
  rscap::Writer writer([&](Bytes bytes) {
    file.write(asText(bytes).data(), static_cast<qint64>(bytes.size()));
    return Status();
  });
  bench::writeTimedEvents(5'000'000, writer);
  if (!writer.finish() || !file.flush()) {
    state.SkipWithError("cannot write the capture");
    return;
  }
  QElapsedTimer loading;
  loading.start();
  Document document({.paths = {file.fileName()}, .memory_bytes = 1ULL << 40});  // so that the table has every row
  finishJobs();
  state.counters["open_ms"] = static_cast<double>(loading.elapsed());
  EventsPane pane(document);
  pane.resize(1920, 1080);
  pane.show();
  finishJobs();
  TableGrid& table = pane.findChild<TableWidget*>()->grid();
  longestBlockMs(table, false, [] {});
  while (state.KeepRunning()) {
    state.counters["sort_block_ms"] =
        longestBlockMs(table, true, [&] { table.horizontalHeader()->setSortIndicator(2, Qt::DescendingOrder); });
    state.counters["select_all_block_ms"] = longestBlockMs(table, false, [&] { table.selectAll(); });
    state.counters["filter_block_ms"] =
        longestBlockMs(table, true, [&] { pane.findChild<QLineEdit*>()->setText("duration > 1us"); });
  }
}
BENCHMARK(tableOfFiveMillionEvents)->Iterations(1)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace rollscope::ui
