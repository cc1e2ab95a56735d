#include "ui/document/event_text.h"

#include "core/analysis/events/event_name.h"
#include "core/analysis/events/frame_start.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/model/terms.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kStallsInDoubt = "unknown: the verdict is withheld";

// For a modelled figure under a heading that says "measured".
QString modelledRemark(const Schedule* schedule) {
  return schedule != nullptr && schedule->basis != Basis::kModelled ? " (modelled)" : "";
}

QString sizeText(const Block& block, std::size_t row) {
  const rscap::Commands& events = block.events;
  const std::uint32_t x = valueAt(events.size_x, row);
  const std::uint32_t y = valueAt(events.size_y, row);
  if (block.has(row, rscap::kSizeUnknown) || events.size_x.empty()) {
    return "unknown";
  }
  if (block.isDraw(row)) {
    return countText(x) + (x == 1 ? " vertex" : " vertices") + (y > 1 ? " × " + countText(y, "instance") : "");
  }
  return QString("%1 × %2 × %3 workgroups").arg(countText(x), countText(y), countText(valueAt(events.size_z, row)));
}

void addIdentity(RichText& text, const Capture& capture, const Block& block, std::size_t row) {
  if (capture.locate(capture.eventCount() - 1).block->frame > 0) {
    text.row("Frame", QString::number(block.frame), "scope:frame");
  }
  if (const RenderPass* const pass = block.passOf(row)) {
    text.row("Pass", QString::number(pass->number), "scope:pass");
  }
  if (const LabelId label = valueAt(block.events.label, row)) {
    text.row("Label", toQString(capture.names.labelPath(label)), "scope:label");
  }
  if (const PipelineId pipeline = valueAt(block.events.pipeline, row)) {
    text.row("Pipeline", toQString(capture.names.pipelineName(pipeline)), "scope:pipeline");
  }
  if (block.events.kind[row] != EventKind::kBarrier) {
    text.row("Size", sizeText(block, row));
  }
  if (block.has(row, rscap::kCounted)) {
    text.row("Counted", countText(valueAt(block.events.primitives, row), "primitive") + ", " +
                            countText(valueAt(block.events.fragments, row), "fragment"));
  }
}

// Why an event of a timed capture has no duration.
QString unknownDurationText(const EventRef& event, const EventTimes& times) {
  if (event.block->has(event.row, rscap::kBadStamp)) {
    return "unknown: the GPU gave a bad timestamp";
  }
  return times.basis == Basis::kShared ? "unknown: --timing full measures it" : "unknown";
}

void addStall(RichText& text, const Snapshot& snapshot, const EventRef& event, const EventTimes& times,
              timeline::TimeUnit unit) {
  const Stall* stall = snapshot.schedule->of(event)->stallOf(event.block->first_event + event.row);
  if (!times.stall) {
    text.row("Stall", kStallsInDoubt);
  } else if (stall != nullptr) {
    text.row("Stall", durationText(*times.stall, unit) + (times.basis != Basis::kModelled ? " (modelled)" : ""));
    text.row("GPU idle", stall->idle > 0 ? durationText({stall->idle, times.stall->clock}, unit) + " of the stall"
                                         : "not during the stall");
    text.row("Blocker", eventTitle(*snapshot.capture, stall->blocker), eventLink(stall->blocker));
  } else if (event.block->has(event.row, kRolled)) {
    text.row("Stall", event.block->has(event.row, kAfterIdle) ? "none: it follows a wait for idle" : "none");
  }
}

void addTimes(RichText& text, const Snapshot& snapshot, const EventRef& event, timeline::TimeUnit unit) {
  const EventTimes times = snapshot.schedule->times(event);
  const Schedule* schedule = snapshot.schedule->of(event);
  const QString basis = times.basis == Basis::kModelled ? scheduleBasisText(snapshot)
                        : times.basis                   ? toQString(basisName(*times.basis))
                                                        : "";
  text.heading(basis.isEmpty() ? "Timing" : "Timing (" + basis + ")");
  if (times.context && event.block->isDraw(event.row)) {
    text.row("Context", QString::number(*times.context) +
                            (schedule->basis != times.basis ? " (" + toQString(basisName(schedule->basis)) + ")" : ""));
  }
  if (const std::optional<Ticks> start = StartInFrame(*snapshot.capture, *snapshot.schedule)(event)) {
    text.row("Start", toQString(timeFormat(start->clock, unit).position(start->count, 10)));
  }
  text.row("Duration", times.duration ? durationText(*times.duration, unit) : unknownDurationText(event, times));
  if (schedule != nullptr) {
    addStall(text, snapshot, event, times, unit);
  }
  if (times.basis == Basis::kShared && times.duration) {
    text.note(terms::kShared);
  }
}

}  // namespace

QString eventTitle(const Capture& capture, EventIndex event) {
  const EventRef found = capture.locate(event);
  return (found.block != nullptr ? toQString(eventName(capture, found)) : "Event") + " #" + QString::number(event);
}

QString rollText(const EventRef& event) {
  if (!event.block->rolls || !event.block->has(event.row, kRolled)) {
    return {};
  }
  const StateMask blamed = event.block->rolls->setOf(event.row).blamedStates();
  const QString states = blamed != 0 ? toQString(describeStates(blamed)) : "unnamed state";
  return states + (event.block->has(event.row, kRedundant) ? " rewritten, unchanged" : " changed");
}

RichText eventSummary(const Snapshot& snapshot, EventIndex event, timeline::TimeUnit unit) {
  RichText text;
  const EventRef found = snapshot.capture->locate(event);
  if (found.block == nullptr) {
    return text;
  }
  const Block& block = *found.block;
  text.title(eventTitle(*snapshot.capture, event));
  addIdentity(text, *snapshot.capture, block, found.row);
  if (block.isDraw(found.row)) {
    const QString roll = rollText(found);
    text.row("Roll", !block.rolls ? "unknown" : roll.isEmpty() ? "none" : roll);
  }
  addTimes(text, snapshot, found, unit);
  return text;
}

namespace {

RichText summaryOfFrames(const Document& document, const QString& title, const FrameSummary& frame) {
  RichText text;
  text.title(title);
  Scope within = document.snapshot().scope;
  within.frames.reset();
  if (!within.isWhole()) {
    text.note("Only " + toQString(within.text()));
  }
  text.row("Draws", countText(frame.draws)).row("Dispatches", countText(frame.dispatches));
  if (frame.measured_ns > 0) {
    text.row("GPU span", document.nanosecondsText(frame.measured_ns) + " (measured)");
  }
  if (!document.report().starvation) {
    return text;
  }
  const RunTotals& run = document.snapshot().run == Run::kLight ? frame.light : frame.heavy;
  text.row("Rolls", countText(frame.rolls)).row("Redundant", countText(frame.redundant_rolls));
  text.heading("Timing (" + scheduleBasisText(document.snapshot()) + ")");
  text.row("Total", document.cyclesText(run.total_cycles));
  addStallRows(text, document, run.stalls, run.stall_cycles, "Time lost", run.lost_cycles);
  return text;
}

}  // namespace

RichText frameSummary(const Document& document, std::size_t index) {
  const FrameSummary& frame = document.report().frames[index];
  return summaryOfFrames(document, "Frame " + QString::number(frame.frame), frame);
}

RichText scopeSummary(const Document& document) {
  const std::vector<FrameSummary>& frames = document.report().frames;
  if (frames.size() == 1) {
    return frameSummary(document, 0);
  }
  FrameSummary sum;
  for (const FrameSummary& frame : frames) {
    sum.draws += frame.draws;
    sum.dispatches += frame.dispatches;
    sum.rolls += frame.rolls;
    sum.redundant_rolls += frame.redundant_rolls;
    sum.light += frame.light;
    sum.heavy += frame.heavy;
    sum.measured_ns += frame.measured_ns;
  }
  return summaryOfFrames(document, countText(frames.size(), "frame") + " together", sum);
}

QString deviceText(const Capture& capture) {
  if (capture.trace) {
    const QString gpu = toQString(capture.info.gpu);  // only the family, unless the file names a GPU that we know
    return capture.info.device.empty()
               ? gpu
               : toQString(capture.info.device) + " (" + toQString(familyName(capture.gpu->family)) + ")";
  }
  if (capture.gpu == nullptr) {
    return capture.info.device.empty() ? "unknown GPU" : toQString(capture.info.device);
  }
  const char* remark = capture.info.gpu_assumed ? ", assumed" : capture.info.virtual_device ? ", virtual" : "";
  return toQString(capture.gpu->name) + " (" + toQString(familyName(capture.gpu->family)) + remark + ")";
}

QString reportText(std::string_view sentence) { return toQString(sentence).remove('`'); }

QString eventLink(EventIndex event) { return "event:" + QString::number(event); }

QString scheduleBasisText(const Snapshot& snapshot) {
  const Schedule* schedule = snapshot.schedule->first();
  if (schedule != nullptr && schedule->basis != Basis::kModelled) {
    return toQString(basisName(schedule->basis));
  }
  return snapshot.run == Run::kLight ? "modelled, light run" : "modelled, heavy run";
}

void addStallRows(RichText& text, const Document& document, std::uint64_t stalls, std::int64_t stall_cycles,
                  const QString& cost_name, std::int64_t cost_cycles) {
  if (!document.report().starvation) {
    text.row("Stalls", kStallsInDoubt);
    return;
  }
  const QString remark = modelledRemark(document.snapshot().schedule->first());
  text.row("Stalls",
           (stalls == 0 ? "none" : countText(stalls) + ", for " + document.cyclesText(stall_cycles)) + remark);
  text.row(cost_name, document.cyclesText(cost_cycles) + remark);
}

QColor workColor(const Capture& capture, EventIndex event) {
  const EventRef place = capture.locate(event);
  const PipelineId pipeline = valueAt(place.block->events.pipeline, place.row);
  return pipeline == 0 ? theme().neutral : theme().category(pipeline - 1);
}

Tone toneOf(Severity severity) {
  return severity == Severity::kError ? Tone::kCritical : severity == Severity::kWarning ? Tone::kWarning : Tone::kInfo;
}

Tone toneOf(Verdict verdict) {
  return verdict == Verdict::kStarved ? Tone::kCritical : verdict == Verdict::kAtRisk ? Tone::kWarning : Tone::kGood;
}

QWidget* makeRunControl(Document& document) {
  auto* control = new SegmentedControl("Model run", {"Light run", "Heavy run"}, {terms::kLightRun, terms::kHeavyRun});
  const auto follow = [control, &document] { control->setCurrent(static_cast<int>(document.snapshot().run)); };
  QObject::connect(&document, &Document::changed, control, follow);
  QObject::connect(control, &SegmentedControl::chosen, &document,
                   [&document](int index) { document.setRun(static_cast<Run>(index)); });
  follow();
  return control;
}

QWidget* makeBasisBadge(Basis basis) {
  constexpr const char* kMeanings[] = {terms::kExact, terms::kMeasured, terms::kModelled, terms::kShared};
  QLabel* badge = makeBadge(toQString(basisName(basis)));
  badge->setToolTip(plainTooltip(kMeanings[static_cast<std::size_t>(basis)]));
  return badge;
}

}  // namespace rollscope::ui
