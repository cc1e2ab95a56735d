#include "ui/document/document.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <algorithm>
#include <limits>
#include <utility>

#include "core/analysis/analyzer.h"
#include "core/analysis/frame/pass_parts.h"
#include "core/load/pager.h"
#include "core/model/worst_frame.h"
#include "ui/document/snapshots.h"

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

// Posts `tell(fraction_done)` from time to time, from `first_ms` on.
Progress postedProgress(const Job::Channel& channel, qint64 first_ms, const std::function<void(double)>& tell) {
  QElapsedTimer timer;
  timer.start();
  return [&channel, tell, timer, next_ms = first_ms](double fraction_done) mutable {
    if (timer.elapsed() >= next_ms) {
      next_ms = timer.elapsed() + kProgressIntervalMs;
      channel.post([tell, fraction_done] { tell(fraction_done); });
    }
    return !channel.cancelled();
  };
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
  analysing_ = false;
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
  const auto show_early = [&](const Capture& so_far) {
    channel.post([document, early = makeSnapshot(recipe, so_far, analyzer, true)] { document->publish(early); });
  };

  LoadOptions options{.gpu = source.gpu, .frame = source.frame, .code_objects = toPaths(source.code_objects)};
  options.on_block = [&](const Capture& so_far, const Block& block) {
    analyzer.add(so_far, block);
    // Each snapshot costs as much as all the blocks so far, so they come ever more rarely.
    if (timer.elapsed() >= next_snapshot_ms) {
      show_early(so_far);
      next_snapshot_ms = timer.elapsed() * 5;
    }
  };
  options.on_progress = postedProgress(channel, 0, [document](double done) { emit document->progressed(done); });
  options.on_several = [&](const std::vector<std::string>& names) {
    QStringList paths;
    for (const std::string& name : names) {
      paths << pathToQString(name);
    }
    channel.post([document, paths] { emit document->foundSeveral(paths); });
  };

  const auto on_full = [&](const Capture& so_far) {
    next_snapshot_ms = std::numeric_limits<qint64>::max();
    if (patience) {
      show_early(so_far);
    }
  };

  const Result<Snapshot> loaded =
      Pager::open(toPaths(source.paths), options, source.memory_bytes, on_full).and_then([&](Pager::Opened&& opened) {
        Snapshot whole = makeSnapshot(recipe, std::move(opened.capture), analyzer, false);
        whole.pager = opened.pager;
        return updated(whole, recipe, std::nullopt, options.on_progress).or_else([&](const Error& /*empty_scope*/) {
          return updated(whole, whole, std::nullopt, options.on_progress);
        });
      });
  if (!loaded) {
    channel.post([document, error = toQString(loaded.error().message)] {
      document->error_ = error;
      document->setState(State::kFailed);
      document->reanalyse();
    });
  } else {
    channel.post([document, scoped = *loaded] {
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
  } else if (hasSnapshot()) {
    settings_ = snapshot_.settings;
    const bool other_run = std::exchange(run_, snapshot_.run) != snapshot_.run;
    setScope(snapshot_.scope);
    if (other_run) {
      emit changed();
    }
  }
}

void Document::setAnalysing(bool analysing) {
  if (std::exchange(analysing_, analysing) != analysing) {
    emit stateChanged();
  }
}

void Document::setState(State state) {
  state_ = state;
  emit stateChanged();
}

void Document::publish(Snapshot snapshot) {
  stopPaging();
  const Snapshot old = std::exchange(snapshot_, std::move(snapshot));
  if (old.report != snapshot_.report) {
    worst_frame_ = worstFrameOf(report());
    const auto frame =
        selection_.frame ? placeOfFrame(report(), old.report->frames[*selection_.frame].frame) : std::nullopt;
    const bool stays = frame && selection_.event < snapshot_.eventCount();
    selection_ = stays ? Selection{.event = selection_.event, .frame = frame} : Selection{};
  }
  // The user may have moved on while the snapshot was being made.
  if (const std::uint32_t frame = currentFrameNumber(); !isInMemory(snapshot_, {frame, frame})) {
    const std::size_t held = frameIndexOf(report(), capture().eventCount() - 1);
    pageTo(frame, std::exchange(selection_, {.frame = held}), nullptr);
  }
  emit changed();
  selectInScope();
}

void Document::setScope(Scope scope, std::optional<Selection> then) {
  // A pass lies in one frame, and the others would only dilute its means.
  if (scope.pass && !scope.frames && hasSnapshot() && snapshot_.whole_report->frames.size() > 1) {
    if (const PassPlace place = findPass(capture(), *scope.pass); place.pass != nullptr) {
      scope.frames = {place.frame, place.frame};
    } else if (const FrameByPass& longest = report().longest_frame;
               std::any_of(longest.parts.begin(), longest.parts.end(),
                           [&](const FrameByPass::Part& part) { return part.pass == scope.pass; })) {
      scope.frames = {longest.frame, longest.frame};
    }
  }
  // A range is marked among the frames in memory, and the others need not be read to find it.
  if (scope.time_ns && !scope.frames && !isInMemory(snapshot_, kAllFrames)) {
    scope.frames = framesInMemory(snapshot_);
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
void Document::reanalyse(bool hold_scope) {
  if (state_ == State::kLoading || !hasSnapshot()) {
    return;
  }
  if (snapshot_.settings == settings_ && snapshot_.run == run_ && snapshot_.scope == scope_ && !hold_scope) {
    job_.cancel();
    setAnalysing(false);
    return;
  }
  const auto take = [this](const Result<Snapshot>& next) {
    setAnalysing(false);
    if (next) {
      publish(*next);
      return;
    }
    // Another run moves events in time, and so may empty the scope that was in force.
    if (scope_ == snapshot_.scope && scope_.time_ns) {
      setScope({});
    } else if (scope_ == snapshot_.scope) {
      stopLoading();
    } else {
      setScope(snapshot_.scope);
    }
    emit scopeRefused(toQString(next.error().message));
  };
  const auto tell = [this](double done) {
    setAnalysing(true);
    emit progressed(done);
  };
  job_.stream(
      [take, tell, hold_scope, old = snapshot_, recipe = Snapshot{.settings = settings_, .run = run_, .scope = scope_},
       frame = selection_.frame ? std::optional(currentFrameNumber()) : std::nullopt](const Job::Channel& channel) {
        const Progress progress = postedProgress(channel, kProgressIntervalMs, tell);
        const Result<Snapshot> next = updated(old, recipe, frame, progress).and_then([&](const Snapshot& made) {
          return hold_scope ? holding(made, made.scope.frames.value_or(kAllFrames), progress) : made;
        });
        channel.post([take, next] { take(next); });
      });
}

// One read is finished before the next begins, or else a drag or a held key would never get to see a frame.
void Document::pageTo(std::uint32_t frame, Selection then, const QObject* origin) {
  if (std::exchange(paging_, true)) {
    selection_after_paging_ = std::move(then);
    return;
  }
  page_job_.stream([this, frame, wanted = std::make_shared<Selection>(std::move(then)), origin,
                    from = snapshot_](const Job::Channel& channel) {
    const Result<Snapshot> next = around(from, frame, [&](double /*done*/) { return !channel.cancelled(); });
    channel.post([this, next, wanted, origin] {
      const std::optional<Selection> later = selection_after_paging_;
      stopPaging();
      if (!next) {
        emit scopeRefused(toQString(next.error().message));
        return;
      }
      snapshot_ = *next;
      selection_ = *wanted;
      emit paged();
      emit selectionChanged(origin);
      if (later) {
        select(*later);
      }
    });
  });
}

void Document::stopPaging() {
  page_job_.cancel();
  paging_ = false;
  selection_after_paging_.reset();
}

void Document::select(Selection selection, const QObject* origin) {
  if (!hasSnapshot() || selection.event >= snapshot_.eventCount() || selection.frame >= report().frames.size() ||
      selection.finding >= report().findings.size()) {
    return;
  }
  if (selection.event) {
    if (const std::uint32_t frame = snapshot_.frameOf(*selection.event); !snapshot_.scope.holdsFrame(frame)) {
      moveScopeTo(frame, {.event = selection.event});
      return;
    }
  }
  if (selection.event && !report().frames.empty()) {
    selection.frame = frameIndexOf(report(), *selection.event);
  }
  const std::uint32_t frame = valueAt(report().frames, selection.frame.value_or(worst_frame_)).frame;
  if (!isInMemory(snapshot_, {frame, frame})) {
    pageTo(frame, std::move(selection), origin);
    return;
  }
  stopPaging();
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
