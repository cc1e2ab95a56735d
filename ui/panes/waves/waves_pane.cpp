#include "ui/panes/waves/waves_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <utility>

#include "core/analysis/instructions/timing.h"
#include "ui/panes/waves/wave_text.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

std::vector<Legend::Entry> waveLegend(const WaveTracks& tracks) {
  std::vector<Legend::Entry> entries;
  for (const OccupancyTrack::Series& series : tracks.series()) {
    entries.push_back({series.name, series.color});
  }
  return entries;
}

}  // namespace

WavesPane::WavesPane(Document& document)
    : Pane(document), view_(new TimelineView), binding_(new TimelineBinding(document, *view_, [this](EventIndex event) {
        return tracks_ ? tracks_->itemOf(event) : std::nullopt;
      })) {
  column()->addWidget(makeControls());
  column()->addWidget(view_, 1);
  setFocusProxy(view_);
  view_->setAccessibleName("Wave timeline");
  connect(view_, &TimelineView::itemSelected, this, &WavesPane::selectItem);
  connect(view_, &TimelineView::selectionCleared, this,
          [this] { select({.frame = this->document().selection().frame}); });
}

QWidget* WavesPane::makeControls() {
  color_by_ = new QComboBox;
  color_by_->setAccessibleName("Colour by");
  color_by_->addItems({"Colour by stage", "Colour by event", "Colour by engine", "Colour by context"});
  connect(color_by_, &QComboBox::currentIndexChanged, this, [this](int index) {
    wanted_.grouping = static_cast<trace::Grouping>(index);
    wanted_.occupancy = nullptr;
    build();
  });
  unit_ = new QComboBox;
  unit_->setAccessibleName("Unit whose waves are shown");
  unit_->setToolTip("The unit whose single waves are shown");
  unit_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(unit_, &QComboBox::activated, this, &WavesPane::showUnit);
  legend_ = new Legend;
  fold_ = new QCheckBox("Fold gaps");
  fold_->setToolTip("Shrinks the long gaps in which nothing runs, so that the work between them can be seen");
  fold_->setChecked(wanted_.fold_gaps);
  connect(fold_, &QCheckBox::toggled, this, [this](bool fold) {
    wanted_.fold_gaps = fold;
    axis_is_new_ = true;
    layOutAnew();
  });
  return new PaneBar({{color_by_}, {legend_, 1}, {fold_}, {unit_}, {makeZoomButtons(*view_)}});
}

void WavesPane::rebuild() {
  const Snapshot& snapshot = document().snapshot();
  const Snapshot before = std::exchange(laid_out_, snapshot);
  if (wanted_.capture != snapshot.capture) {
    wanted_.unit.reset();
    axis_is_new_ = true;
    view_->setTracks({});
    view_->setMinimapTracks({});
    tracks_.reset();
    layOutAnew();
  } else if (before.scope != snapshot.scope) {
    layOutAnew();
  }
  if (!tracks_) {
    showWaiting("Laying out " + countText(snapshot.capture->trace->waveCount(), "wave") + "…");
  }
}

void WavesPane::layOutAnew() {
  wanted_ = {.capture = laid_out_.capture,
             .fold_gaps = wanted_.fold_gaps,
             .counted = laid_out_.in_scope,
             .grouping = wanted_.grouping,
             .unit = wanted_.unit};
  build();
}

void WavesPane::build() {
  job_.start([layout = wanted_] { return layout.completed(); },
             [this, snapshot = laid_out_](trace::WaveLayout layout) { present(snapshot, std::move(layout)); });
}

void WavesPane::present(const Snapshot& snapshot, trace::WaveLayout layout) {
  const bool first = std::exchange(axis_is_new_, false);
  wanted_ = layout;
  tracks_ = std::make_unique<WaveTracks>(snapshot, std::move(layout));
  const trace::WaveIndex& index = *wanted_.overall->index;
  showContent();
  view_->setTracks(tracks_->all());
  view_->setMinimapTracks({tracks_->minimap()});
  legend_->setEntries(waveLegend(*tracks_));
  if (first) {
    unit_->clear();
    for (std::size_t unit = 0; unit < index.units().size(); ++unit) {
      unit_->addItem(groupName(index, trace::Grouping::kUnit, unit));
    }
    const ThreadTrace& trace = index.trace();
    view_->setCornerText(trace.clock_measured ? "measured" : "measured, clock assumed");
    const TimeRange work = index.map().extent();
    view_->axis().setExtent(work, timeline::TickRate::cycles(trace.clock.hz),
                            std::make_shared<timeline::TimeMap>(index.map()));
    // Runs that were traced apart have nothing to do with each other, so they are shown one at a time.
    view_->axis().showFrame(shown_frame_ = document().currentFrameNumber());
    fold_->setVisible(!wanted_.fold_gaps || !index.map().foldsIn(work).empty());
  }
  unit_->setCurrentIndex(wanted_.unit.value_or(0));
  showSelection(first);
  if (std::exchange(must_reveal_unit_, false)) {
    const TimeRange visible = view_->axis().visible();
    view_->reveal({tracks_->firstSimd(), 0, visible});
    view_->axis().setVisible(visible);
  }
}

void WavesPane::showUnit(std::size_t unit) {
  wanted_.unit = unit;
  wanted_.lanes = nullptr;
  must_reveal_unit_ = true;
  build();
}

void WavesPane::selectItem(const TrackItem& item) {
  if (const auto event = tracks_->eventOf(item)) {
    select({.event = event});
  } else if (const auto wave = tracks_->waveOf(item)) {
    const sqtt::Wave* const picked = &wanted_.capture->trace->engines[wave->engine].stream.waves[wave->index];
    const auto& timing = document().report().instruction_timing;
    const bool timed = timing && timing->findWave([&](const sqtt::Wave& each) { return &each == picked; });
    select({.frame = document().selection().frame,
            .details =
                [capture = wanted_.capture, which = *wave, rate = view_->axis().format().rate, timed,
                 &owner = document()] {
                  RichText text = waveSummary(*capture, which, {rate, owner.timeUnit()});
                  return timed ? text.row("Each instruction", "Show its timing", "pane:instructions") : text;
                },
            .wave = picked});
  } else {
    showUnit(item.id);
  }
}

void WavesPane::showSelection(bool reveal) {
  if (!tracks_) {
    return;
  }
  const std::optional<EventIndex> event = document().selection().event;
  const bool other_frame =
      std::exchange(shown_frame_, document().currentFrameNumber()) != document().currentFrameNumber();
  if (const auto item = event ? tracks_->itemOf(*event) : std::nullopt) {
    view_->setHighlights({*item});
    if (reveal) {
      binding_->reveal(*item, event.value_or(0));
    }
    return;
  }
  if (reveal) {
    view_->setHighlights({});
  }
  if (other_frame) {
    view_->axis().goToFrame(shown_frame_);
  }
}

void WavesPane::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_C && event->modifiers() == Qt::NoModifier) {
    color_by_->setCurrentIndex((color_by_->currentIndex() + 1) % color_by_->count());
  } else {
    Pane::keyPressEvent(event);
  }
}

}  // namespace rollscope::ui
