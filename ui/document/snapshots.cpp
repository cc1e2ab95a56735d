#include "ui/document/snapshots.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/analysis/analyzer.h"
#include "core/load/pager.h"
#include "core/model/worst_frame.h"

namespace rollscope::ui {
namespace {

Status goOn(const Progress& progress, std::size_t done, std::size_t all) {
  return !progress || progress(static_cast<double>(done) / static_cast<double>(all)) ? Status() : fail("cancelled");
}

// The model lays frames end to end.
std::int64_t cyclesBefore(const Snapshot& snapshot, std::uint32_t frame) {
  std::int64_t cycles = 0;
  for (const FrameSummary& each : snapshot.whole_report->frames) {
    cycles += each.frame >= frame ? 0 : (snapshot.run == Run::kLight ? each.light : each.heavy).total_cycles;
  }
  return cycles;
}

void reschedule(Snapshot& snapshot) {
  PartScheduler parts(snapshot.settings, snapshot.run);
  if (snapshot.pager) {
    parts.scheduler.startAt(cyclesBefore(snapshot, framesInMemory(snapshot).first));
  }
  CaptureSchedule schedule = parts.next(*snapshot.capture);
  schedule.origin_ns = snapshot.schedule->origin_ns != 0 ? snapshot.schedule->origin_ns : schedule.origin_ns;
  snapshot.schedule = std::make_shared<const CaptureSchedule>(std::move(schedule));
}

void markScope(Snapshot& snapshot) {
  snapshot.in_scope = snapshot.scope.isWhole()
                          ? nullptr
                          : std::make_shared<const std::vector<bool>>(eventsInScope(snapshot.tableSource()));
}

Status forEachPage(const Pager& pager, Pager::Pages pages, const Progress& progress,
                   const std::function<void(const Blocks&)>& visit) {
  Status status;
  for (std::size_t done = 0; status && done < pages.size(); ++done) {
    status = goOn(progress, done, pages.size()).and_then([&] { return pager.read(pages[done]).map(visit); });
  }
  return status;
}

Pager::Pages pagesOfScope(const Snapshot& snapshot) {
  const Scope::Frames frames = snapshot.scope.frames.value_or(kAllFrames);
  return snapshot.pager->pagesOf(frames.first, frames.last);
}

}  // namespace

EventIndex Snapshot::eventCount() const { return pager ? pager->eventCount() : capture->eventCount(); }

Scope::Frames framesInMemory(const Snapshot& snapshot) {
  return {snapshot.capture->blocks.front()->frame, snapshot.capture->blocks.back()->frame};
}

bool isInMemory(const Snapshot& snapshot, Scope::Frames frames) {
  const Pager::Pages pages = snapshot.pager ? snapshot.pager->pagesOf(frames.first, frames.last) : Pager::Pages();
  return pages.empty() || (framesInMemory(snapshot).first <= pages.front().first_frame &&
                           pages.back().last_frame <= framesInMemory(snapshot).last);
}

std::optional<std::size_t> placeOfFrame(const Report& report, std::uint32_t number) {
  const auto found = std::partition_point(report.frames.begin(), report.frames.end(),
                                          [&](const FrameSummary& frame) { return frame.frame < number; });
  return found != report.frames.end() && found->frame == number
             ? std::optional<std::size_t>(found - report.frames.begin())
             : std::nullopt;
}

Result<Snapshot> holding(Snapshot snapshot, Scope::Frames frames, const Progress& progress) {
  if (isInMemory(snapshot, frames)) {
    return snapshot;
  }
  const auto capture = std::make_shared<Capture>(*snapshot.capture);
  capture->blocks.clear();
  const auto keep = [&](const Blocks& blocks) {
    capture->blocks.insert(capture->blocks.end(), blocks.begin(), blocks.end());
  };
  return forEachPage(*snapshot.pager, snapshot.pager->pagesOf(frames.first, frames.last), progress, keep).map([&] {
    snapshot.capture = capture;
    reschedule(snapshot);
    markScope(snapshot);
    return std::move(snapshot);
  });
}

Result<Snapshot> around(const Snapshot& snapshot, std::uint32_t frame, const Progress& progress) {
  if (snapshot.pager && snapshot.pager->fits(pagesOfScope(snapshot))) {
    return holding(snapshot, snapshot.scope.frames.value_or(kAllFrames), progress);
  }
  if (isInMemory(snapshot, {frame, frame})) {
    return snapshot;
  }
  const Pager::Pages pages = snapshot.pager->around(frame);
  return holding(snapshot, {pages.front().first_frame, pages.back().last_frame}, progress);
}

Status forEachRunOfFrames(const Snapshot& snapshot, const std::function<bool(const Snapshot&)>& visit) {
  if (isInMemory(snapshot, snapshot.scope.frames.value_or(kAllFrames))) {
    visit(snapshot);
    return {};
  }
  const Scope::Frames held = framesInMemory(snapshot);
  for (const Pager::Page& page : pagesOfScope(snapshot)) {
    // What is in memory is one run, and has its turn with the first of its pages.
    if (page.first_frame > held.first && page.last_frame <= held.last && &page != pagesOfScope(snapshot).data()) {
      continue;
    }
    const Result<bool> wanted = holding(snapshot, {page.first_frame, page.last_frame}).map(visit);
    if (!wanted.value_or(false)) {
      return wanted.map([](bool /*stopped*/) {});
    }
  }
  return {};
}

ReadParts partsOf(const Snapshot& snapshot, const Progress& progress) {
  if (isInMemory(snapshot, kAllFrames)) {
    return asOnePart(*snapshot.capture);
  }
  return [&snapshot, progress](const TakePart& take) {
    const Pager::Pages pages = snapshot.pager->pagesOf(kAllFrames.first, kAllFrames.last);
    Capture part = *snapshot.capture;
    bool wanted = true;
    const Status read = forEachPage(
        *snapshot.pager, pages, [&](double done) { return wanted && progress(done); },
        [&](const Blocks& blocks) {
          part.blocks = blocks;
          wanted = take(part, blocks.back()->frame == pages.back().last_frame);
        });
    return wanted ? read : Status();
  };
}

Result<Report> reportOn(const Snapshot& snapshot, const Scope& scope, const Progress& progress) {
  const Capture& capture = *snapshot.capture;
  const Scope::Frames frames = scope.frames.value_or(kAllFrames);
  Analyzer analyzer(snapshot.settings, scope, snapshot.run, snapshot.schedule->origin_ns);
  Status status;
  if (isInMemory(snapshot, frames)) {
    analyzer.startAt(snapshot.pager ? cyclesBefore(snapshot, framesInMemory(snapshot).first) : 0);
    for (std::size_t done = 0; status && done < capture.blocks.size(); ++done) {
      analyzer.add(capture, *capture.blocks[done]);
      status = goOn(progress, done, capture.blocks.size());
    }
  } else {
    const Pager::Pages pages = snapshot.pager->pagesOf(frames.first, frames.last);
    analyzer.startAt(cyclesBefore(snapshot, pages.front().first_frame));
    status = forEachPage(*snapshot.pager, pages, progress, [&](const Blocks& blocks) {
      for (const auto& block : blocks) {
        analyzer.add(capture, *block);
      }
    });
  }
  return status.map([&] { return analyzer.report(capture); });
}

Result<Snapshot> updated(const Snapshot& old, const Snapshot& recipe, std::optional<std::uint32_t> frame,
                         const Progress& progress) {
  Snapshot next = old.whole();
  next.settings = recipe.settings;
  next.run = recipe.run;
  next.scope = recipe.scope;
  const auto analyse = [&](const Snapshot& from, const Scope& scope) {
    return reportOn(from, scope, progress).map([](Report&& report) {
      return std::make_shared<const Report>(std::move(report));
    });
  };
  if (next.settings != old.settings) {
    const auto whole = analyse(next, {});
    if (!whole) {
      return fail(whole.error());
    }
    next.report = next.whole_report = *whole;
  }
  if (next.settings != old.settings || next.run != old.run) {
    reschedule(next);
  }
  const bool same_report = next.settings == old.settings && next.scope == old.scope && !next.scope.time_ns;
  const bool fits = next.pager && next.pager->fits(pagesOfScope(next));
  return (fits ? around(next, 0, progress) : next).and_then([&](Snapshot&& held) -> Result<Snapshot> {
    const auto report = next.scope.isWhole() ? next.whole_report : same_report ? old.report : analyse(held, next.scope);
    if (!report || !checkScope(next.scope, **report)) {
      return fail(report ? Error{"No event lies in " + next.scope.text()} : report.error());
    }
    held.report = *report;
    markScope(held);
    return around(held, frame && placeOfFrame(**report, *frame) ? *frame : worstFrameNumber(**report), progress);
  });
}

}  // namespace rollscope::ui
