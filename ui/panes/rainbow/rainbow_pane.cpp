#include "ui/panes/rainbow/rainbow_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "ui/document/event_text.h"
#include "ui/document/omitted_frames.h"
#include "ui/panes/rainbow/measured_pane.h"
#include "ui/theme/icons.h"
#include "ui/widgets/kept_choices.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

std::vector<Legend::Entry> legendOf(const EventClasses& classes) {
  if (classes.by == ColorBy::kContext) {
    return {{"draw at work", [] { return theme().context(6); }},
            {"context held", [] { return mix(theme().surface, theme().context(6), 0.6); }}};
  }
  std::vector<Legend::Entry> entries;
  for (std::size_t place = 1; place <= classes.names.size(); ++place) {
    const auto index = static_cast<std::uint8_t>(place % classes.names.size());
    entries.push_back({toQString(classes.names[index]), [by = classes.by, index] { return classColor(by, index); }});
  }
  if (entries.size() == 1) {
    entries.front().name =
        classes.by == ColorBy::kLabel ? "this capture has no labels" : "this capture names no pipelines";
  }
  return entries;
}

}  // namespace

RainbowPane::RainbowPane(Document& document)
    : Pane(document), view_(new TimelineView), binding_(new TimelineBinding(document, *view_, [this](EventIndex event) {
        return tracks_ ? tracks_->itemOf(event) : std::nullopt;
      })) {
  contexts_ = makeStack(makeControls(), view_);
  column()->addWidget(omitted_ = new OmittedFrames(document));
  column()->addWidget(contexts_, 1);
  setFocusProxy(view_);
  view_->setAccessibleName("Context timeline");
  connect(view_, &TimelineView::itemSelected, this, &RainbowPane::selectItem);
  connect(view_, &TimelineView::selectionCleared, this,
          [this] { select({.frame = this->document().selection().frame}); });
}

QWidget* RainbowPane::makeControls() {
  run_ = makeRunControl(document());
  color_by_ = new QComboBox;
  color_by_->setAccessibleName("Colour by");
  for (const char* mode : {"context", "roll", "cause", "pipeline", "label"}) {
    color_by_->addItem(QString("Colour by ") + mode);
  }
  keepChoice(color_by_);
  connect(color_by_, &QComboBox::currentIndexChanged, this, &RainbowPane::build);
  legend_ = new Legend;
  stall_buttons_ = makeTightRow({makeIconButton(Glyph::kBack, "Previous stall (Shift+N)", [this] { goToStall(false); }),
                                 makeLabel("Stall"),
                                 makeIconButton(Glyph::kForward, "Next stall (N)", [this] { goToStall(true); })});
  return new PaneBar({{run_}, {color_by_}, {legend_, 1}, {stall_buttons_}, {makeZoomButtons(*view_)}});
}

void RainbowPane::rebuild() {
  const Schedule* schedule = document().snapshot().schedule->first();
  contexts_->setVisible(schedule != nullptr);
  omitted_->refresh(schedule != nullptr);
  if (schedule == nullptr) {
    job_.cancel();
    if (measured_ == nullptr) {
      measured_ = new MeasuredPane(document());
      column()->addWidget(measured_, 1);
      setFocusProxy(measured_);
    }
    return;
  }
  setFocusProxy(view_);
  delete std::exchange(measured_, nullptr);
  run_->setVisible(schedule->basis == Basis::kModelled);
  if (!tracks_) {
    showWaiting("Laying out the timeline…");
  }
  if (!tracks_ || tracks_->snapshot().schedule != document().snapshot().schedule ||
      tracks_->snapshot().report != document().snapshot().report) {
    build();
  }
}

void RainbowPane::build() {
  const Snapshot& snapshot = document().snapshot();
  const bool same_times = tracks_ && tracks_->snapshot().schedule == snapshot.schedule;
  job_.start(
      [snapshot, kept = same_times ? tracks_->rainbow() : nullptr,
       by = static_cast<ColorBy>(color_by_->currentIndex())] {
        return std::pair(
            kept ? kept : std::make_shared<const Rainbow>(buildRainbow(*snapshot.capture, *snapshot.schedule)),
            std::make_shared<const EventClasses>(classifyEvents(*snapshot.capture, *snapshot.report, by)));
      },
      [this, snapshot](const auto& built) {
        present(std::make_unique<RainbowTracks>(snapshot, built.first, built.second), *built.second);
      });
}

void RainbowPane::present(std::unique_ptr<RainbowTracks> tracks, const EventClasses& classes) {
  const Snapshot& snapshot = tracks->snapshot();
  // More blocks leave the times of the earlier ones alone; another run or model does not.
  const bool times_moved =
      !tracks_ || tracks_->snapshot().run != snapshot.run || tracks_->snapshot().settings != snapshot.settings;
  const bool user_moved = view_->axis().visible() != framed_;
  const bool grew = tracks_ && tracks_->rainbow() != tracks->rainbow();
  tracks->countStallsInScope();
  tracks_ = std::move(tracks);
  showContent();
  view_->setTracks(tracks_->all());
  view_->setMinimapTracks(tracks_->minimap());
  view_->setCornerText(scheduleBasisText(snapshot));
  view_->axis().setExtent(tracks_->rainbow()->extent, tracks_->rate(),
                          {tracks_->rainbow(), &tracks_->rainbow()->time_map});
  binding_->allowRangeScope(std::all_of(snapshot.capture->blocks.begin(), snapshot.capture->blocks.end(),
                                        [](const auto& block) { return isOnScheduleAxis(*block); }));
  legend_->setEntries(legendOf(classes));
  stall_buttons_->setEnabled(tracks_->stalls().lanes().total(tracks_->rainbow()->extent).count > 0);
  if (times_moved || (grew && !user_moved)) {
    view_->axis().showFrame(shown_frame_ = document().currentFrameNumber());
    framed_ = view_->axis().visible();
  }
  showSelection(std::exchange(must_reveal_when_built_, false) || times_moved);
}

void RainbowPane::showSelection(bool reveal) {
  if (!tracks_ || tracks_->snapshot().schedule != document().snapshot().schedule) {
    must_reveal_when_built_ = must_reveal_when_built_ || reveal;
    return;
  }
  const Selection& selection = document().selection();
  const bool other_frame =
      std::exchange(shown_frame_, document().currentFrameNumber()) != document().currentFrameNumber();
  if (selection.event) {
    const std::optional<TimeRange> range = tracks_->highlight(*view_, *selection.event);
    if (range && reveal) {
      // A draw of a few cycles makes sense only with the life of a context around it.
      const Time least = document().snapshot().settings.retire_latency_cycles;
      TrackItem item = view_->highlights().front();
      item.range = {std::min(range->begin, range->middle() - least / 2),
                    std::max(range->end, range->middle() + least / 2)};
      binding_->reveal(item, *selection.event);
    }
    return;
  }
  view_->setLinks({});
  if (reveal) {
    view_->setHighlights({});
  }
  TimeAxis& axis = view_->axis();
  if (other_frame ||
      (reveal && axis.map()->frameAround(axis.visible().middle()) != axis.map()->frameRange(shown_frame_))) {
    axis.goToFrame(shown_frame_);
  }
}

void RainbowPane::selectItem(const TrackItem& item) {
  if (const auto event = tracks_->eventOf(item)) {
    select({.event = event});
    return;
  }
  const auto& track = static_cast<const IntervalTrack&>(*item.track);
  select({.frame = document().selection().frame,
          .details =
              [head = tracks_->headOf(item), range = item.range, totals = tracks_->totalsIn(item.range),
               basis = scheduleBasisText(tracks_->snapshot()), &owner = document()] {
                RichText text = head;
                text.row("Events", countText(totals.events)).heading("Timing (" + basis + ")");
                text.row("Duration", owner.cyclesText(range.length()));
                addStallRows(text, owner, totals.stalls.count, totals.stalls.covered, "Idle in stalls", totals.starved);
                return text;
              },
          .parts = track.scopesOf(item.id)});
}

void RainbowPane::goToStall(bool forward) {
  if (!tracks_) {
    return;
  }
  const IntervalTrack& stalls = tracks_->stalls();
  Time from = forward ? view_->axis().visible().begin - 1 : view_->axis().visible().end;
  if (const auto event = document().selection().event) {
    const Stall* stall = tracks_->stallOf(*event);
    const auto item = tracks_->itemOf(*event);
    from = stall != nullptr ? stall->start : item ? item->range.begin : from;
  }
  if (stalls.counted().rows().empty() || stalls.counted().rows().front().empty()) {
    return;
  }
  const timeline::Lane& lane = stalls.counted().rows().front();
  const std::size_t next = (forward ? lane.firstFrom(from + 1) : lane.firstFrom(from) + lane.size() - 1) % lane.size();
  view_->setHighlights({{&stalls, 0, lane.range(next), lane.id(next)}});
  document().select({.event = lane.id(next)});
}

void RainbowPane::goToBlocker() {
  const auto event = document().selection().event;
  if (const Stall* stall = event && tracks_ ? tracks_->stallOf(*event) : nullptr) {
    document().select({.event = stall->blocker});
  }
}

void RainbowPane::keyPressEvent(QKeyEvent* event) {
  switch ((event->modifiers() & ~Qt::ShiftModifier) == 0 && tracks_ && measured_ == nullptr ? event->key() : 0) {
    case Qt::Key_N:
      return goToStall(!event->modifiers().testFlag(Qt::ShiftModifier));
    case Qt::Key_B:
      return goToBlocker();
    case Qt::Key_H:
      return document().setRun(document().snapshot().run == Run::kLight ? Run::kHeavy : Run::kLight);
    case Qt::Key_C:
      return color_by_->setCurrentIndex((color_by_->currentIndex() + 1) % color_by_->count());
    default:
      Pane::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
