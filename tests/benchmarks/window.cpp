#include <fmt/format.h>
#include <sys/resource.h>

#include <QApplication>
#include <QTemporaryDir>
#include <algorithm>
#include <ctime>
#include <functional>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "ui/shell/capture_page.h"
#include "ui/shell/main_window.h"
#include "ui/shell/pane_types.h"

// Opens a capture in the real window, moves about in it, and prints the CPU time of each step and the peak memory.
//   benchmark_window FILE PANE LABEL
namespace rollscope::ui {
namespace {

double cpuMs(clockid_t clock = CLOCK_PROCESS_CPUTIME_ID) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

long peakMib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

// Keeps the longest time that the UI thread spent on one event.
class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (std::exchange(busy_, true)) {
      return QApplication::notify(receiver, event);
    }
    double& longest = event->type() == QEvent::UpdateRequest ? longest_paint_ms : longest_other_ms;
    const double start = cpuMs(CLOCK_THREAD_CPUTIME_ID);
    const bool handled = QApplication::notify(receiver, event);
    longest = std::max(longest, cpuMs(CLOCK_THREAD_CPUTIME_ID) - start);
    busy_ = false;
    return handled;
  }

  double longest_paint_ms = 0;
  double longest_other_ms = 0;

 private:
  bool busy_ = false;
};

void runUntil(const std::function<bool()>& done) {
  while (!done()) {
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  QCoreApplication::processEvents();
}

// Each until all that it starts has ended, and is painted.
void timeSteps(const char* name, TimedApplication& application, const std::function<void()>& step) {
  application.longest_paint_ms = application.longest_other_ms = 0;
  std::vector<double> times(30);
  for (double& time : times) {
    const double start = cpuMs();
    QMetaObject::invokeMethod(&application, step, Qt::QueuedConnection);
    finishJobs();
    time = cpuMs() - start;
  }
  std::sort(times.begin(), times.end());
  fmt::print("  {}: median {:.0f} ms, at most {:.0f}; the UI thread's longest paint {:.1f} ms, other work {:.1f}\n",
             name, times[times.size() / 2], times.back(), application.longest_paint_ms, application.longest_other_ms);
}

int measureWindow(TimedApplication& application, const QStringList& arguments) {
  applyTheme(ThemeChoice::kLight);
  MainWindow window;
  window.resize(1920, 1080);
  window.show();
  finishJobs();
  double start = cpuMs();
  CapturePage& page = window.open({{arguments[1]}});
  page.showPane(paneIndex(arguments[2]));
  Document& document = page.document();
  runUntil([&] { return document.hasSnapshot() || document.state() == Document::State::kFailed; });
  const double first_ms = cpuMs() - start;
  finishJobs();
  if (document.state() != Document::State::kReady) {
    fmt::print(stderr, "{}\n", document.error().toStdString());
    return 2;
  }
  fmt::print("{}, {} events, in {}: first frames after {:.0f} ms, all after {:.0f} ms; peak {} MiB\n",
             arguments[1].toStdString(), document.snapshot().eventCount(), arguments[2].toStdString(), first_ms,
             cpuMs() - start, peakMib());

  std::mt19937 random(1);
  const std::shared_ptr<const Report> whole = document.snapshot().whole_report;
  timeSteps("to any frame", application, [&] { document.select({.frame = random() % whole->frames.size()}); });
  timeSteps("any frame as the scope", application, [&] {
    const std::uint32_t frame = whole->frames[random() % whole->frames.size()].frame;
    document.setScope({.frames = Scope::Frames{frame, frame}});
  });

  const Scope label{.label = arguments[3].toStdString()};
  start = cpuMs();
  document.setScope(label);
  runUntil([&] { return document.isAnalysing() || document.snapshot().scope == document.scope(); });
  const double answer_ms = cpuMs() - start;
  const bool goes_on = document.isAnalysing();
  start = cpuMs();
  document.stopLoading();
  finishJobs();
  fmt::print("  a label as the scope: {} after {:.0f} ms, idle {:.0f} ms after Stop; peak {} MiB\n",
             goes_on ? "progress" : "an answer", answer_ms, cpuMs() - start, peakMib());
  return 0;
}

}  // namespace
}  // namespace rollscope::ui

int main(int argc, char** argv) {
  if (argc != 4) {
    return 2;
  }
  const QTemporaryDir settings;
  qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "*.warning=false");
  rollscope::ui::TimedApplication application(argc, argv);
  return rollscope::ui::measureWindow(application, QApplication::arguments());
}
