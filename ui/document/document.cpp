#include "ui/document/document.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include "core/analysis/analyzer.h"
#include "core/load/load.h"
#include "core/model/worst_frame.h"

namespace rollscope::ui {
namespace {

constexpr qint64 kProgressIntervalMs = 50;

// `recipe` gives the settings and the run.
Snapshot makeSnapshot(Snapshot recipe, Capture capture, const Analyzer& analyzer, bool partial) {
  recipe.report = std::make_shared<Report>(analyzer.report(capture));
  recipe.schedule = std::make_shared<CaptureSchedule>(scheduleCapture(capture, recipe.settings, recipe.run));
  recipe.capture = std::make_shared<Capture>(std::move(capture));
  recipe.partial = partial;
  return recipe;
}

}  // namespace

QString Source::title() const {
  const QString name = QFileInfo(paths.value(0)).fileName();
  return (name.isEmpty() ? paths.value(0) : name) + (paths.size() > 1 ? QString(" +%1").arg(paths.size() - 1) : "") +
         (frame ? QString(", frame %1").arg(*frame) : "");
}

Document::Document(Source source, QObject* parent, std::chrono::milliseconds patience)
    : QObject(parent), source_(std::move(source)), patience_(patience) {
  reload();
}

void Document::reload() {
  setState(State::kLoading);
  // What is on screen already is a better stand-in than the first blocks would be.
  job_.stream([this, source = source_, recipe = Snapshot{.settings = settings_, .run = run_},
               patience = !hasSnapshot() || snapshot_.partial ? std::optional(patience_) : std::nullopt](
                  const Job::Channel& channel) { load(this, channel, source, recipe, patience); });
}

// Runs off the UI thread, and may outlive `document`: it is touched only in what is posted.
void Document::load(Document* document, const Job::Channel& channel, const Source& source, const Snapshot& recipe,
                    std::optional<std::chrono::milliseconds> patience) {
  Analyzer analyzer(recipe.settings);
  QElapsedTimer timer;
  timer.start();
  qint64 next_snapshot_ms = patience ? patience->count() : std::numeric_limits<qint64>::max();
  qint64 next_progress_ms = 0;

  LoadOptions options{.gpu = source.gpu, .frame = source.frame};
  options.on_block = [&](const Capture& so_far, const Block& block) {
    analyzer.add(so_far, block);
    // Each snapshot costs as much as all the blocks so far, so they come ever more rarely.
    if (timer.elapsed() >= next_snapshot_ms) {
      channel.post([document, early = makeSnapshot(recipe, so_far, analyzer, true)] { document->publish(early); });
      next_snapshot_ms = timer.elapsed() * 5;
    }
  };
  options.on_progress = [&](double fraction_done) {
    if (timer.elapsed() >= next_progress_ms) {
      next_progress_ms = timer.elapsed() + kProgressIntervalMs;
      channel.post([document, fraction_done] { emit document->progressed(fraction_done); });
    }
    return !channel.cancelled();
  };

  Result<Capture> capture = loadCapture(toPaths(source.paths), options);
  if (!capture) {
    channel.post([document, error = toQString(capture.error().message)] {
      document->error_ = error;
      document->setState(State::kFailed);
      document->reanalyse();
    });
  } else if (!channel.cancelled()) {
    channel.post([document, whole = makeSnapshot(recipe, std::move(*capture), analyzer, false)] {
      document->publish(whole);
      document->setState(State::kReady);
      document->reanalyse();
    });
  }
}

void Document::stopLoading() {
  if (state_ == State::kLoading) {
    job_.cancel();
    setState(State::kStopped);
    reanalyse();
  }
}

void Document::setState(State state) {
  state_ = state;
  emit stateChanged();
}

void Document::publish(Snapshot snapshot) {
  const bool same_report = snapshot.report == snapshot_.report;
  snapshot_ = std::move(snapshot);
  if (!same_report) {
    worst_frame_ = worstFrameOf(report());
    selection_.finding.reset();
    selection_.details = nullptr;
    if (selection_.event >= capture().eventCount() || selection_.frame >= report().frames.size()) {
      selection_ = {};
    }
  }
  emit changed();
}

void Document::setGpu(const Gpu* gpu) {
  if (gpu != source_.gpu) {
    source_.gpu = gpu;
    reload();
  }
}

void Document::setSettings(const ModelSettings& settings) {
  settings_ = settings;
  reanalyse();
}

void Document::setRun(Run run) {
  run_ = run;
  reanalyse();
}

// Brings the snapshot up to the settings and the run. A load that is under way calls this at its end.
void Document::reanalyse() {
  if (state_ == State::kLoading || !hasSnapshot()) {
    return;
  }
  if (snapshot_.settings == settings_ && snapshot_.run == run_) {
    job_.cancel();
    return;
  }
  job_.start(
      [old = snapshot_, settings = settings_, run = run_] {
        Snapshot next = old;
        next.settings = settings;
        next.run = run;
        if (settings != old.settings) {
          next.report = std::make_shared<Report>(analyze(*old.capture, settings));
        }
        next.schedule = std::make_shared<CaptureSchedule>(scheduleCapture(*old.capture, settings, run));
        return next;
      },
      [this](Snapshot next) { publish(std::move(next)); });
}

void Document::select(Selection selection, const QObject* origin) {
  if (!hasSnapshot() || selection.event >= capture().eventCount() || selection.frame >= report().frames.size() ||
      selection.finding >= report().findings.size()) {
    return;
  }
  if (selection.event && !report().frames.empty()) {
    selection.frame = frameIndexOf(report(), *selection.event);
  }
  selection_ = std::move(selection);
  emit selectionChanged(origin);
}

void Document::stepFrame(int step) {
  if (hasSnapshot()) {
    select({.frame = currentFrame() + step});
  }
}

void Document::selectWorstFrame() { select({.frame = worst_frame_}); }

void Document::setTimeUnit(timeline::TimeUnit unit) {
  if (std::exchange(time_unit_, unit) != unit && hasSnapshot()) {
    emit changed();
  }
}

QString Document::cyclesText(std::int64_t cycles) const {
  const Schedule* schedule = snapshot_.schedule->first();
  const auto hertz = static_cast<double>(schedule != nullptr ? schedule->clock.hz : 0);
  return toQString(timeline::TimeFormat{timeline::TickRate::cycles(hertz), time_unit_}.duration(cycles));
}

QString Document::nanosecondsText(std::int64_t ns) const {
  return toQString(timeline::TimeFormat{timeline::TickRate::nanoseconds(), time_unit_}.duration(ns));
}

}  // namespace rollscope::ui
