#include "ui/panes/rainbow/rainbow_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QToolButton>

#include "ui/document/event_text.h"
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

RainbowPane::RainbowPane(Document& document) : Pane(document), view_(new TimelineView) {
  column()->addWidget(makeControls());
  column()->addWidget(view_, 1);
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
  run_->setVisible(document().snapshot().schedule->first()->basis == Basis::kModelled);

  if (!tracks_) {
    showWaiting("Laying out the timeline…");
  }
  if (!tracks_ || tracks_->snapshot().schedule != document().snapshot().schedule ||
      tracks_->snapshot().scope != document().snapshot().scope) {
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
  const bool times_moved = !tracks_ || tracks_->snapshot().run != snapshot.run ||
                           tracks_->snapshot().settings != snapshot.settings ||
                           tracks_->snapshot().scope != snapshot.scope;
  const bool user_moved = view_->axis().visible() != framed_;
  tracks_ = std::move(tracks);
  showContent();
  view_->setTracks(tracks_->all());
  view_->setMinimapTracks(tracks_->minimap());
  view_->setCornerText(scheduleBasisText(snapshot));
  view_->axis().setExtent(tracks_->rainbow()->extent, tracks_->rate());
  legend_->setEntries(legendOf(classes));
  stall_buttons_->setEnabled(tracks_->stalls().lanes().total(tracks_->rainbow()->extent).count > 0);
  if (times_moved || !user_moved) {
    showCurrentFrame();
  }
  showSelection(std::exchange(must_reveal_when_built_, false) || times_moved);
}

void RainbowPane::showCurrentFrame() {
  const std::vector<FrameSummary>& frames = document().report().frames;
  const FrameSummary& frame = frames[document().currentFrame()];
  TimeRange range =
      document().snapshot().whole_report->frames.size() > 1 ? tracks_->rainbow()->frameRange(frame.frame) : TimeRange{};
  if (const Scope& scope = document().snapshot().scope; scope != Scope{.frames = scope.frames}) {
    range = tracks_->scopeRange(frame).value_or(range);
  }
  view_->axis().setVisible(range.empty() ? view_->axis().extent() : range);
  framed_ = view_->axis().visible();
}

void RainbowPane::showSelection(bool reveal) {
  if (!tracks_ || tracks_->snapshot().schedule != document().snapshot().schedule) {
    must_reveal_when_built_ = must_reveal_when_built_ || reveal;
    return;
  }
  const Selection& selection = document().selection();
  if (selection.event) {
    const std::optional<TimeRange> range = tracks_->highlight(*view_, *selection.event);
    if (range && reveal) {
      // A draw of a few cycles makes sense only with the life of a context around it.
      const Time least = document().snapshot().settings.retire_latency_cycles;
      TrackItem item = view_->highlights().front();
      item.range = {std::min(range->begin, range->middle() - least / 2),
                    std::max(range->end, range->middle() + least / 2)};
      view_->reveal(item);
    }
    return;
  }
  view_->setLinks({});
  if (reveal) {
    view_->setHighlights({});
    showCurrentFrame();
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
              [name = track.label(item.id), range = item.range, rainbow = tracks_->rainbow(),
               basis = scheduleBasisText(tracks_->snapshot()), &owner = document()] {
                std::size_t events = 0;
                for (const timeline::LaneStack& bank : rainbow->work) {
                  events += bank.total(range).count;
                }
                const timeline::LaneTotal stalls = rainbow->stalls.total(range);
                RichText text;
                text.title(name).row("Events", countText(events)).heading("Timing (" + basis + ")");
                text.row("Duration", owner.cyclesText(range.length()));
                addStallRows(text, owner, stalls.count, stalls.covered, "Idle in stalls",
                             rainbow->starved.total(range).covered);
                return text;
              },
          .parts = tracks_->partsOf(item)});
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
  auto next = stalls.itemBeside(0, from, forward);
  if (!next) {
    next = stalls.itemBeside(0, forward ? view_->axis().extent().begin - 1 : view_->axis().extent().end, forward);
  }
  if (next) {
    view_->setHighlights({*next});
    document().select({.event = next->id});
  }
}

void RainbowPane::goToBlocker() {
  const auto event = document().selection().event;
  if (const Stall* stall = event && tracks_ ? tracks_->stallOf(*event) : nullptr) {
    document().select({.event = stall->blocker});
  }
}

void RainbowPane::keyPressEvent(QKeyEvent* event) {
  switch ((event->modifiers() & ~Qt::ShiftModifier) == 0 && tracks_ ? event->key() : 0) {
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
