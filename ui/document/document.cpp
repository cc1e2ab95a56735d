#include "ui/document/document.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "core/analysis/analyzer.h"
#include "core/analysis/frame/pass_parts.h"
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
  recipe.whole_report = recipe.report;
  return recipe.whole();
}

Result<Snapshot> withScope(const Snapshot& snapshot, const Scope& scope) {
  Snapshot next = snapshot.whole();
  if (!scope.isWhole()) {
    next.scope = scope;
    next.report = std::make_shared<Report>(analyze(*next.capture, next.settings, scope, next.run));
    next.in_scope = std::make_shared<const std::vector<bool>>(eventsInScope(next.tableSource()));
  }
  return checkScope(scope, *next.report).map([&] { return next; });
}

std::optional<std::size_t> placeOfFrame(const Report& report, std::uint32_t number) {
  const auto found = std::find_if(report.frames.begin(), report.frames.end(),
                                  [&](const FrameSummary& frame) { return frame.frame == number; });
  return found != report.frames.end() ? std::optional<std::size_t>(found - report.frames.begin()) : std::nullopt;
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

void Document::setOnDisk(OnDisk on_disk) {
  on_disk_ = on_disk;
  emit stateChanged();
}

void Document::reload() {
  on_disk_ = on_disk_ == OnDisk::kGone ? on_disk_ : OnDisk::kAsRead;
  setState(State::kLoading);
  // What is on screen already is a better stand-in than the first blocks would be.
  job_.stream([this, source = source_, recipe = Snapshot{.settings = settings_, .run = run_, .scope = scope_},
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

  LoadOptions options{.gpu = source.gpu, .frame = source.frame, .code_objects = toPaths(source.code_objects)};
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
  options.on_several = [&](const std::vector<std::string>& names) {
    QStringList paths;
    for (const std::string& name : names) {
      paths << pathToQString(name);
    }
    channel.post([document, paths] { emit document->foundSeveral(paths); });
  };

  Result<Capture> capture = loadCapture(toPaths(source.paths), options);
  if (!capture) {
    channel.post([document, error = toQString(capture.error().message)] {
      document->error_ = error;
      document->setState(State::kFailed);
      document->reanalyse();
    });
  } else if (!channel.cancelled()) {
    const Snapshot whole = makeSnapshot(recipe, std::move(*capture), analyzer, false);
    channel.post([document, scoped = withScope(whole, recipe.scope).value_or(whole)] {
      document->publish(scoped);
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
  const Snapshot old = std::exchange(snapshot_, std::move(snapshot));
  if (old.report != snapshot_.report) {
    worst_frame_ = worstFrameOf(report());
    const auto frame =
        selection_.frame ? placeOfFrame(report(), old.report->frames[*selection_.frame].frame) : std::nullopt;
    const bool stays = frame && selection_.event < capture().eventCount();
    selection_ = stays ? Selection{.event = selection_.event, .frame = frame} : Selection{};
  }
  emit changed();
  selectInScope();
}

void Document::setScope(Scope scope, std::optional<Selection> then) {
  // A pass lies in one frame, and the others would only dilute its means.
  if (scope.pass && !scope.frames && hasSnapshot() && snapshot_.whole_report->frames.size() > 1) {
    if (const PassPlace place = findPass(capture(), *scope.pass); place.pass != nullptr) {
      scope.frames = {place.frame, place.frame};
    }
  }
  scope_ = std::move(scope);
  selection_in_scope_ = std::move(then);
  reanalyse();
  selectInScope();
}

void Document::moveScopeTo(std::uint32_t frame, Selection then) {
  Scope moved = scope_;
  moved.frames = {frame, frame};
  moved.time_ns.reset();
  moved.pass.reset();
  setScope(std::move(moved), std::move(then));
}

void Document::selectInScope() {
  const bool more_to_come = state_ == State::kLoading && snapshot_.partial;
  if (hasSnapshot() && snapshot_.scope == scope_ && !more_to_come) {
    if (std::optional<Selection> wanted = std::exchange(selection_in_scope_, std::nullopt)) {
      select(std::move(*wanted));
    }
  }
}

void Document::setGpu(const Gpu* gpu) {
  if (gpu != source_.gpu) {
    source_.gpu = gpu;
    reload();
  }
}

void Document::setCodeObjects(const QStringList& paths) {
  source_.code_objects = paths;
  reload();
}

void Document::setSettings(const ModelSettings& settings) {
  settings_ = settings;
  reanalyse();
}

void Document::setRun(Run run) {
  run_ = run;
  reanalyse();
}

// Brings the snapshot up to the settings, the run and the scope. A load that is under way calls this at its end.
void Document::reanalyse() {
  if (state_ == State::kLoading || !hasSnapshot()) {
    return;
  }
  if (snapshot_.settings == settings_ && snapshot_.run == run_ && snapshot_.scope == scope_) {
    job_.cancel();
    return;
  }
  job_.start(
      [old = snapshot_, settings = settings_, run = run_, scope = scope_] {
        Snapshot next = old;
        next.settings = settings;
        next.run = run;
        if (settings != old.settings) {
          next.whole_report = std::make_shared<Report>(analyze(*old.capture, settings));
        }
        if (settings != old.settings || run != old.run) {
          next.schedule = std::make_shared<CaptureSchedule>(scheduleCapture(*old.capture, settings, run));
        }
        const bool same_report = settings == old.settings && scope == old.scope && !scope.time_ns;
        return same_report ? Result<Snapshot>(next) : withScope(next, scope);
      },
      [this](Result<Snapshot> next) {
        if (next) {
          publish(std::move(*next));
          return;
        }
        const QString reason = "No event lies in " + toQString(scope_.text());
        // Another run moves events in time, and so may empty the scope that was in force.
        setScope(scope_ == snapshot_.scope ? Scope() : snapshot_.scope);
        emit scopeRefused(reason);
      });
}

void Document::select(Selection selection, const QObject* origin) {
  if (!hasSnapshot() || selection.event >= capture().eventCount() || selection.frame >= report().frames.size() ||
      selection.finding >= report().findings.size()) {
    return;
  }
  if (selection.event) {
    if (const std::uint32_t frame = capture().locate(*selection.event).block->frame;
        !snapshot_.scope.holdsFrame(frame)) {
      moveScopeTo(frame, {.event = selection.event});
      return;
    }
  }
  if (selection.event && !report().frames.empty()) {
    selection.frame = frameIndexOf(report(), *selection.event);
  }
  selection_ = std::move(selection);
  emit selectionChanged(origin);
}

void Document::stepFrame(int step) {
  if (!hasSnapshot()) {
    return;
  }
  if (!scope_.frames || scope_.frames->first != scope_.frames->last) {
    select({.frame = currentFrame() + step});
    return;
  }
  const std::vector<FrameSummary>& frames = snapshot_.whole_report->frames;
  const std::optional<std::size_t> place = placeOfFrame(*snapshot_.whole_report, scope_.frames->first);
  if (place && *place + step < frames.size()) {
    moveScopeTo(frames[*place + step].frame, {});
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
